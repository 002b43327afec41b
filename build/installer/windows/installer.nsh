; electron-builder's own file associations make the app the default, so "Open with" is registered here.
!include WinMessages.nsh

!define DATA_FILE_CLASS "Longshore.DataFile"

!macro editUserPath FLAGS
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${FLAGS}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
!macroend

!macro announceAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, i 0, i 0)"
!macroend

!macro customInstall
  WriteRegStr SHELL_CONTEXT "Software\Classes\${DATA_FILE_CLASS}\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'
  WriteRegStr SHELL_CONTEXT "Software\Classes\.csv\OpenWithProgids" "${DATA_FILE_CLASS}" ""
  WriteRegStr SHELL_CONTEXT "Software\Classes\.tsv\OpenWithProgids" "${DATA_FILE_CLASS}" ""
  WriteRegStr SHELL_CONTEXT "Software\Classes\.ndjson\OpenWithProgids" "${DATA_FILE_CLASS}" ""
  !insertmacro announceAssociations
  !insertmacro editUserPath ""
!macroend

!macro customUnInstall
  DeleteRegValue SHELL_CONTEXT "Software\Classes\.csv\OpenWithProgids" "${DATA_FILE_CLASS}"
  DeleteRegValue SHELL_CONTEXT "Software\Classes\.tsv\OpenWithProgids" "${DATA_FILE_CLASS}"
  DeleteRegValue SHELL_CONTEXT "Software\Classes\.ndjson\OpenWithProgids" "${DATA_FILE_CLASS}"
  DeleteRegKey SHELL_CONTEXT "Software\Classes\${DATA_FILE_CLASS}"
  !insertmacro announceAssociations
  !insertmacro editUserPath "-Remove"
!macroend
