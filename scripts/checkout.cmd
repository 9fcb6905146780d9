@echo off
rem Runs checkout.py with a Python that Lip Tutor supports: 3.11 or 3.12, built for x64.
setlocal
set "fits=import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)] or 'AMD64' not in sys.version)"
if defined PYTHON (
    call :try "%PYTHON%"
) else (
    call :try py -3.12
    call :try py -3.11
    call :try python
)
if not defined found (
    echo Lip Tutor needs Python 3.11 or 3.12 for x64. Install one, or set PYTHON to its path. 1>&2
    exit /b 1
)
%found% "%~dp0checkout.py" %*
exit /b %errorlevel%

:try
if defined found exit /b 0
%* -c "%fits%" >nul 2>nul
if %errorlevel% == 0 set found=%*
exit /b 0
