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
  entitlements: native/entitlements.plist
  entitlementsInherit: native/entitlements.plist
  extraResources:
    - from: native/.build/bin
      to: bin
  # These are the same in both halves: a canvas for each processor, and programs that are universal already.
  x64ArchFiles: '{**/@napi-rs/**,Contents/Resources/bin/*}'
  extendInfo:
    LSUIElement: true
    NSScreenCaptureUsageDescription: Offhand takes screenshots of the apps that you let an agent use.

linux:
  executableName: offhand
  category: Utility
  icon: assets/icon.png
  target: dir
