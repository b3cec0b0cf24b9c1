import ApplicationServices
import Foundation

typealias Attributes = [String: AnyObject]

extension AXError {
  /// The app is silent or out of reach, so asking it more would only wait again.
  var endsRequest: Bool { self == .cannotComplete || self == .apiDisabled }

  func check() throws {
    if self != .success { throw Fault(kind: .accessibility, code: Int(rawValue)) }
  }
}

/// Each method is one round trip to the app.
extension AXUIElement {
  /// Leaves out what the element lacks.
  func read(_ names: [String]) throws -> Attributes {
    var values: CFArray?
    try AXUIElementCopyMultipleAttributeValues(self, names as CFArray, [], &values).check()
    var attributes = Attributes()
    for (name, value) in zip(names, objects(in: values)) {
      if let error = unpack(value, .axError, Int32(0)) {
        // Some apps report a vanished element in each slot and not for the call.
        if name == "AXRole", error == AXError.invalidUIElement.rawValue {
          try AXError.invalidUIElement.check()
        }
      } else if !(value is NSNull) {
        attributes[name] = value
      }
    }
    return attributes
  }

  func actionNames() throws -> [String] {
    var names: CFArray?
    let error = AXUIElementCopyActionNames(self, &names)
    if error.endsRequest { try error.check() }
    return objects(in: names).compactMap { $0 as? String }
  }

  func count(of name: String) throws -> Int {
    var count: CFIndex = 0
    let error = AXUIElementGetAttributeValueCount(self, name as CFString, &count)
    if error.endsRequest { try error.check() }
    return count
  }

  func first(_ limit: Int, of name: String) throws -> [AXUIElement] {
    var values: CFArray?
    let error = AXUIElementCopyAttributeValues(self, name as CFString, 0, limit, &values)
    if error.endsRequest { try error.check() }
    return elements(in: values)
  }
}

/// Nil when the element has vanished or cannot answer, as long as its app still does.
func unlessGone<Value>(_ read: () throws -> Value) throws -> Value? {
  do {
    return try read()
  } catch let fault as Fault {
    if let code = fault.code, AXError(rawValue: Int32(code))?.endsRequest == true { throw fault }
    return nil
  }
}

func objects(in value: AnyObject?) -> [AnyObject] {
  guard let value else { return [] }
  return value as? [AnyObject] ?? []
}

/// A cast to a Core Foundation type always succeeds, so the type is compared first.
func asElement(_ value: AnyObject?) -> AXUIElement? {
  guard let value, CFGetTypeID(value) == AXUIElementGetTypeID() else { return nil }
  return (value as! AXUIElement)
}

func elements(in value: AnyObject?) -> [AXUIElement] {
  objects(in: value).compactMap { asElement($0) }
}

func unpack<Value>(_ value: AnyObject?, _ type: AXValueType, _ empty: Value) -> Value? {
  guard let value, CFGetTypeID(value) == AXValueGetTypeID() else { return nil }
  let packed = value as! AXValue
  guard AXValueGetType(packed) == type else { return nil }
  var result = empty
  let filled = withUnsafeMutablePointer(to: &result) {
    AXValueGetValue(packed, type, UnsafeMutableRawPointer($0))
  }
  return filled ? result : nil
}

func pack<Value>(_ value: Value, _ type: AXValueType) -> AXValue? {
  withUnsafePointer(to: value) { AXValueCreate(type, UnsafeRawPointer($0)) }
}

extension Dictionary where Key == String, Value == AnyObject {
  func text(_ name: String) -> String? {
    guard let value = self[name] else { return nil }
    return value as? String ?? (value as? NSAttributedString)?.string
  }

  var role: String { text("AXRole") ?? "" }

  var subrole: String { text("AXSubrole") ?? "" }

  var isSecure: Bool { [role, subrole].contains("AXSecureTextField") }

  var frame: CGRect? {
    guard let origin = unpack(self["AXPosition"], .cgPoint, CGPoint.zero),
      let size = unpack(self["AXSize"], .cgSize, CGSize.zero),
      [origin.x, origin.y, size.width, size.height].allSatisfy({ $0.isFinite })
    else { return nil }
    return CGRect(origin: origin, size: size)
  }
}
