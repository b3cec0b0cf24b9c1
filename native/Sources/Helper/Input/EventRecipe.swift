import CoreGraphics
import Foundation

/// One Quartz event, in Quartz's own numbers.
struct EventRecipe: Decodable {
  enum Channel: String, Decodable {
    case process, skyLight, system
  }

  struct Mouse: Decodable {
    let type: UInt32
    let button: UInt32
  }

  struct Wheel: Decodable {
    let vertical: Int32
    let horizontal: Int32
  }

  struct Key: Decodable {
    let code: CGKeyCode
    let down: Bool
    /// UTF-16 units that it types, whatever the layout.
    let units: [UInt16]?
  }

  let channel: Channel
  let mouse: Mouse?
  let wheel: Wheel?
  let key: Key?
  let flags: UInt64
  let point: Point?
  let windowPoint: Point?
  /// Values by field number.
  let fields: [String: Int64]

  func post(to pid: pid_t) throws {
    guard let event = make() else { throw Fault.failed("macOS made no event.") }
    // Always set, or the modifiers that the person holds would leak in.
    event.flags = CGEventFlags(rawValue: flags)
    if let point { event.location = point.native }
    if let windowPoint { try SkyLight.setWindowLocation(of: event, to: windowPoint) }
    for (number, value) in fields {
      guard let raw = UInt32(number), let field = CGEventField(rawValue: raw) else { continue }
      event.setIntegerValueField(field, value: value)
    }
    event.setIntegerValueField(.eventSourceUserData, value: Poster.signature)
    event.timestamp = DispatchTime.now().uptimeNanoseconds

    switch channel {
    case .process: event.postToPid(pid)
    case .skyLight: try SkyLight.post(event, to: pid)
    case .system: event.post(tap: .cghidEventTap)
    }
  }

  private func make() -> CGEvent? {
    let source = CGEventSource(stateID: .hidSystemState)
    // By default the person's mouse is ignored for a quarter second after each event of ours.
    source?.localEventsSuppressionInterval = 0
    if let key {
      let event = CGEvent(keyboardEventSource: source, virtualKey: key.code, keyDown: key.down)
      if let units = key.units {
        event?.keyboardSetUnicodeString(stringLength: units.count, unicodeString: units)
      }
      return event
    }
    if let wheel {
      return CGEvent(
        scrollWheelEvent2Source: source, units: .line, wheelCount: 2, wheel1: wheel.vertical,
        wheel2: wheel.horizontal, wheel3: 0)
    }
    guard let mouse, let point, let type = CGEventType(rawValue: mouse.type),
      let button = CGMouseButton(rawValue: mouse.button)
    else { return nil }
    return CGEvent(
      mouseEventSource: source, mouseType: type, mouseCursorPosition: point.native, mouseButton: button)
  }
}
