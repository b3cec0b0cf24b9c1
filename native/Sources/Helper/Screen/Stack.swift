import AppKit
import Foundation

/// A window as the window server knows it, which takes no answer from its app.
struct ServerWindow: Encodable, Equatable {
  let id: CGWindowID
  let pid: pid_t
  let layer: Int
  let alpha: Double
  let frame: Rect
  let onScreen: Bool
  /// Withheld without Screen Recording.
  let title: String?
  var spaces: [Int]?

  static func list(_ option: CGWindowListOption) -> [ServerWindow] {
    let entries = CGWindowListCopyWindowInfo([option, .excludeDesktopElements], kCGNullWindowID)
    return objects(in: entries).compactMap { ($0 as? [String: Any]).flatMap { ServerWindow($0) } }
  }

  private init?(_ entry: [String: Any]) {
    func number(_ key: CFString) -> NSNumber? { entry[key as String] as? NSNumber }
    guard let id = number(kCGWindowNumber), let pid = number(kCGWindowOwnerPID),
      let bounds = entry[kCGWindowBounds as String] as? NSDictionary,
      let frame = CGRect(dictionaryRepresentation: bounds as CFDictionary)
    else { return nil }
    self.id = id.uint32Value
    self.pid = pid.int32Value
    self.frame = Rect(frame)
    layer = number(kCGWindowLayer)?.intValue ?? 0
    alpha = number(kCGWindowAlpha)?.doubleValue ?? 1
    onScreen = number(kCGWindowIsOnscreen)?.boolValue ?? false
    title = entry[kCGWindowName as String] as? String
  }
}

/// What is on screen, front to back, and which app has the keyboard.
struct Stack: Encodable, Equatable {
  let windows: [ServerWindow]
  let frontPid: pid_t?

  static func current() -> Stack {
    Stack(
      windows: ServerWindow.list(.optionOnScreenOnly),
      frontPid: NSWorkspace.shared.frontmostApplication?.processIdentifier)
  }
}

/// macOS announces no change to another app's windows without asking that app. So while Offhand is
/// in use, and only then, the stack is compared a few times a second.
enum StackWatch {
  private static let interval = 0.1
  private static let linger = 20.0
  private static let queue = DispatchQueue(label: "stack")
  private static var until: DispatchTime?

  static func extend(from stack: Stack) {
    queue.async {
      if until == nil { compare(with: stack) }
      until = .now() + linger
    }
  }

  private static func compare(with last: Stack) {
    queue.asyncAfter(deadline: .now() + interval) {
      let stack = autoreleasepool { Stack.current() }
      if stack.frontPid != last.frontPid || appWindows(stack) != appWindows(last) {
        Streams.emit(Event(event: "scene"))
      }
      if let end = until, DispatchTime.now() < end { compare(with: stack) } else { until = nil }
    }
  }

  /// Without the menu bar's items, whose clocks tick, and overlays such as Offhand's own cursor.
  private static func appWindows(_ stack: Stack) -> [ServerWindow] {
    stack.windows.filter { $0.layer < 20 || $0.layer == 101 }
  }
}
