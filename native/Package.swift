// swift-tools-version: 5.10
// Swift 5 language mode, which every Swift 6 toolchain has: Apple's C frameworks carry no
// concurrency annotations, and each SDK changes what the stricter mode rejects.
import PackageDescription

// Away from a Mac, the same sources build against test-only modules named after Apple's.
#if os(macOS)
  let standIns: [String: [String]] = [:]
#else
  let standIns = [
    "StandInCore": [],
    "CoreGraphics": ["StandInCore"],
    "ApplicationServices": ["CoreGraphics"],
    "AppKit": ["ApplicationServices"],
    "Carbon": ["ApplicationServices"],
    "ScreenCaptureKit": ["CoreGraphics"],
    "Vision": ["CoreGraphics"],
  ]
#endif

func named(_ names: [String]) -> [Target.Dependency] {
  names.map { .target(name: $0) }
}

let frameworks = standIns.keys.sorted()
let standInTargets: [Target] = frameworks.map {
  .target(name: $0, dependencies: named(standIns[$0] ?? []), path: "StandIns/\($0)")
}
let programs: [Target] = [
  .executableTarget(name: "Helper", dependencies: named(frameworks)),
  .executableTarget(name: "Launcher", dependencies: named(frameworks.filter { $0 == "AppKit" })),
]

let package = Package(
  name: "Offhand",
  platforms: [.macOS(.v14)],
  products: [
    .executable(name: "offhand-helper", targets: ["Helper"]),
    .executable(name: "offhand", targets: ["Launcher"]),
  ],
  targets: programs + standInTargets
)
