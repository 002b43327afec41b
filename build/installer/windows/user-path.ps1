# Puts the command's folder on the user's PATH, or takes it off. NSIS itself would cut a long PATH short.
param([switch] $Remove)
$ErrorActionPreference = 'Stop'

$folder = Join-Path $PSScriptRoot 'bin'
$environment = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
# Unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
$current = $environment.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$folders = @($current -split ';' | Where-Object { $_ -and $_ -ne $folder })
if (-not $Remove) { $folders += $folder }
$environment.SetValue('Path', ($folders -join ';'), 'ExpandString')
