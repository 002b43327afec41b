@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Longshore.exe" "%~dp0..\app.asar\bin\on-electron.js" %*
exit /b %errorlevel%
