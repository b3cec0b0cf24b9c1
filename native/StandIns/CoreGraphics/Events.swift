// Checked against the generated Swift interfaces of CGEvent.h and CGEventTypes.h, and Apple's reference
// pages for CGEvent and CGEventSource. Two things differ by necessity: Linux cannot mark a callback that
// takes objects @convention(c), and only an imported enum can hold a number that has no case.
@_exported import StandInCore

public typealias CGKeyCode = UInt16
public typealias CGEventMask = UInt64
public typealias CGEventTimestamp = UInt64
public typealias CGEventTapProxy = OpaquePointer
public typealias CGEventTapCallBack = (CGEventTapProxy, CGEventType, CGEvent, UnsafeMutableRawPointer?) ->
  Unmanaged<CGEvent>?

public enum CGMouseButton: UInt32 { case left, right, center }
public enum CGScrollEventUnit: UInt32 { case pixel, line }
public enum CGEventTapLocation: UInt32 { case cghidEventTap, cgSessionEventTap, cgAnnotatedSessionEventTap }
public enum CGEventTapPlacement: UInt32 { case headInsertEventTap, tailAppendEventTap }
public enum CGEventTapOptions: UInt32 { case defaultTap, listenOnly }
public enum CGEventSourceStateID: Int32 {
  case privateState = -1
  case combinedSessionState, hidSystemState
}

public enum CGEventType: UInt32 {
  case null, leftMouseDown, leftMouseUp, rightMouseDown, rightMouseUp, mouseMoved
  case leftMouseDragged, rightMouseDragged
  case keyDown = 10
  case keyUp, flagsChanged
  case scrollWheel = 22
  case tabletPointer, tabletProximity, otherMouseDown, otherMouseUp, otherMouseDragged
  case tapDisabledByTimeout = 0xFFFF_FFFE
  case tapDisabledByUserInput
}

public struct CGEventField {
  public let rawValue: UInt32

  public init?(rawValue: UInt32) { self.rawValue = rawValue }
  public static let keyboardEventAutorepeat = CGEventField(rawValue: 8)!
  public static let keyboardEventKeycode = CGEventField(rawValue: 9)!
  public static let eventSourceUserData = CGEventField(rawValue: 42)!
}

public struct CGEventFlags: OptionSet {
  public let rawValue: UInt64

  public init(rawValue: UInt64) { self.rawValue = rawValue }

  public static let maskCommand = CGEventFlags(rawValue: 0x100000)
}

public final class CGEventSource {
  public var localEventsSuppressionInterval: CFTimeInterval = 0.25

  public init?(stateID: CGEventSourceStateID) {}
}

public final class CGEvent {
  public var type = CGEventType.null
  public var timestamp: CGEventTimestamp = 0
  public var location = CGPoint.zero
  /// Starts with Shift, as if the person held it.
  public var flags = CGEventFlags(rawValue: 0x20000)
  public var standInDetails = [String: Any]()
  private var fields = [String: Int64]()

  public init?(source: CGEventSource?) {
    location = Desktop.call("pointerLocation").point
  }

  public init?(
    mouseEventSource source: CGEventSource?, mouseType: CGEventType, mouseCursorPosition: CGPoint,
    mouseButton: CGMouseButton
  ) {
    type = mouseType
    location = mouseCursorPosition
    standInDetails["button"] = Int(mouseButton.rawValue)
  }

  public init?(keyboardEventSource source: CGEventSource?, virtualKey: CGKeyCode, keyDown: Bool) {
    type = keyDown ? .keyDown : .keyUp
    standInDetails["key"] = Int(virtualKey)
  }

  public init?(
    scrollWheelEvent2Source source: CGEventSource?, units: CGScrollEventUnit, wheelCount: UInt32,
    wheel1: Int32, wheel2: Int32, wheel3: Int32
  ) {
    type = .scrollWheel
    standInDetails["wheel"] = ["units": "\(units)", "vertical": Int(wheel1), "horizontal": Int(wheel2)]
  }

  private init(announced: Answer) {
    type = CGEventType(rawValue: UInt32(announced.type.int))!
    location = announced.location.point
    flags = CGEventFlags(rawValue: UInt64(announced.flags.int))
    for (number, value) in announced.fields.raw as? [String: Any] ?? [:] {
      fields[number] = (value as? NSNumber)?.int64Value
    }
  }

  /// Keeps 20 units, as Apple's does.
  public func keyboardSetUnicodeString(stringLength: Int, unicodeString: UnsafePointer<UniChar>?) {
    let units = UnsafeBufferPointer(start: unicodeString, count: min(stringLength, 20))
    standInDetails["text"] = String(decoding: units, as: UTF16.self)
  }

  public func getIntegerValueField(_ field: CGEventField) -> Int64 { fields["\(field.rawValue)"] ?? 0 }
  public func setIntegerValueField(_ field: CGEventField, value: Int64) {
    fields["\(field.rawValue)"] = value
  }
  public func post(tap: CGEventTapLocation) { standInPost(by: "\(tap)", to: nil) }
  public func postToPid(_ pid: pid_t) { standInPost(by: "postToPid", to: pid) }

  public func standInPost(by channel: String, to pid: pid_t?) {
    let common: [String: Any?] = [
      "channel": channel, "pid": pid.map { Int($0) }, "type": Int(type.rawValue),
      "flags": Int(flags.rawValue),
      "location": ["x": Double(location.x), "y": Double(location.y)], "fields": fields.mapValues { Int($0) },
      "stamped": timestamp > 0,
    ]
    Desktop.call("postEvent", common.merging(standInDetails) { $1 })
  }

  public class func tapCreate(
    tap: CGEventTapLocation, place: CGEventTapPlacement, options: CGEventTapOptions,
    eventsOfInterest: CGEventMask, callback: @escaping CGEventTapCallBack, userInfo: UnsafeMutableRawPointer?
  ) -> CFMachPort? {
    guard Desktop.call("mayTap", ["options": "\(options)"]).bool else { return nil }
    let port = CFMachPort()
    Desktop.listen("tap", ["mask": Int(eventsOfInterest)]) { announced in
      // The desktop keeps events until the tap's thread has started its run loop.
      while !port.source.isScheduled { usleep(1000) }
      let event = CGEvent(announced: announced)
      let passed = callback(OpaquePointer(bitPattern: 1)!, event.type, event, userInfo)
      precondition(passed?.takeUnretainedValue() === event, "The tap swallowed the person's input.")
    }
    return port
  }

  public class func tapEnable(tap: CFMachPort, enable: Bool) { Desktop.call("tapEnable", ["on": enable]) }
}
