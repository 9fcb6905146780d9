@echo off
rem Sets up whatever is missing, then starts Lip Tutor. Arguments go to `liptutor serve`.
"%~dp0checkout.cmd" run %*
