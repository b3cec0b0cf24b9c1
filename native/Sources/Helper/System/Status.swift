import ApplicationServices
import Carbon
import Foundation

/// macOS remembers its answers about grants for the life of a process.
struct Status: Encodable {
  let accessibility: Bool
  let screenRecording: Bool
  let secureInput: Bool
  let missingSymbols: [String]

  /// Goes through the main thread, so that an answer also shows that the run loop is alive.
  static func current() -> Status {
    DispatchQueue.main.sync {
      Status(
        accessibility: AXIsProcessTrusted(), screenRecording: CGPreflightScreenCaptureAccess(),
        secureInput: IsSecureEventInputEnabled(), missingSymbols: SkyLight.missingSymbols)
    }
  }
}
