@echo off
rem Sets up whatever is missing, then runs the tests. Arguments go to pytest.
"%~dp0checkout.cmd" test %*
