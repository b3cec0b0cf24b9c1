appId: app.offhand.Offhand
productName: Offhand
directories:
  output: release
  buildResources: assets
files:
  - dist/**
  - assets/**
asarUnpack:
  - '**/*.node'
electronLanguages: [en, en-US]

# The app holds the Accessibility permission, so nothing may run other code under its name.
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  onlyLoadAppFromAsar: true
  enableEmbeddedAsarIntegrityValidation: true
  grantFileProtocolExtraPrivileges: false

mac:
  category: public.app-category.developer-tools
  icon: assets/icon.png
  minimumSystemVersion: '14.0'
  hardenedRuntime: true
  target:
    - target: dmg
      arch: universal
  # Both halves hold the image library for both processors.
  x64ArchFiles: '**/@napi-rs/**'
  extendInfo:
    LSUIElement: true
    NSScreenCaptureUsageDescription: Offhand takes screenshots of the apps that you let an agent use.

linux:
  executableName: offhand
  category: Utility
  icon: assets/icon.png
  target: dir
