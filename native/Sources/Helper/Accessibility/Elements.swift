import ApplicationServices
import Foundation

/// Requests about a single element.
enum Elements {
  struct Get: Decodable {
    let target: Target
    let names: [String]
  }

  struct Act: Decodable {
    let target: Target
    let action: String
  }

  struct Write: Decodable {
    let target: Target
    let name: String
    let value: NewValue
  }

  /// Exactly one is present.
  struct NewValue: Decodable {
    let text: String?
    let number: Double?
    let flag: Bool?
    let point: Point?
    let size: Size?
    let span: Span?

    var object: AnyObject? {
      if let text { return NSString(string: text) }
      if let number { return NSNumber(value: number) }
      if let flag { return NSNumber(value: flag) }
      if let point { return pack(point.native, .cgPoint) }
      if let size { return pack(size.native, .cgSize) }
      if let span { return pack(CFRange(location: span.location, length: span.length), .cfRange) }
      return nil
    }
  }

  struct Probe: Decodable {
    let pid: pid_t
    let point: Point
  }

  struct Hit: Encodable {
    var handle: Int?
    var window: CGWindowID?
  }

  static func get(_ request: Get) throws -> Snapshot {
    let element = try request.target.element()
    return Snapshot(element, try element.read(request.names))
  }

  static func act(_ request: Act) throws {
    try AXUIElementPerformAction(request.target.element(), request.action as CFString).check()
  }

  static func set(_ request: Write) throws {
    let element = try request.target.element()
    guard let value = request.value.object else { throw Fault.failed("The request holds no value.") }
    // Apps accept a write to a read-only attribute and ignore it. An app's own switches are not listed.
    if request.target.handle != nil {
      var settable: DarwinBoolean = false
      let error = AXUIElementIsAttributeSettable(element, request.name as CFString, &settable)
      if error.endsRequest || error == .invalidUIElement { try error.check() }
      if !settable.boolValue { throw Fault(kind: .notFound, detail: request.name) }
    }
    try AXUIElementSetAttributeValue(element, request.name as CFString, value).check()
  }

  /// Asks the app and not the system, which would find whatever covers it.
  static func hit(_ probe: Probe) throws -> Hit {
    var found: AXUIElement?
    let app = try Target(pid: probe.pid).element()
    let error = AXUIElementCopyElementAtPosition(app, Float(probe.point.x), Float(probe.point.y), &found)
    if error.endsRequest { try error.check() }
    guard let found else { return Hit() }
    return Hit(handle: Handles.number(for: found), window: try SkyLight.window(of: found))
  }
}
