// Checked against Apple's reference pages for AXUIElement.h and AXValue.h.
@_exported import CoreGraphics

public enum AXError: Int32 {
  case success = 0
  case failure = -25200
  case illegalArgument = -25201
  case invalidUIElement = -25202
  case cannotComplete = -25204
  case attributeUnsupported = -25205
  case actionUnsupported = -25206
  case notificationUnsupported = -25207
  case notImplemented = -25208
  case notificationAlreadyRegistered = -25209
  case notificationNotRegistered = -25210
  case apiDisabled = -25211
  case noValue = -25212
}

public struct AXCopyMultipleAttributeOptions: OptionSet {
  public let rawValue: UInt32

  public init(rawValue: UInt32) { self.rawValue = rawValue }
}

public final class AXUIElement: Hashable {
  let token: String

  init(_ token: String) { self.token = token }
  public static func == (left: AXUIElement, right: AXUIElement) -> Bool { left.token == right.token }
  public func hash(into hasher: inout Hasher) { hasher.combine(token) }

  func ask(_ call: String, _ arguments: [String: Any?] = [:], then use: (Answer) -> Void = { _ in })
    -> AXError
  {
    let answer = Desktop.call("ax", ["call": call, "element": token].merging(arguments) { $1 })
    if answer.error.int == 0 { use(answer.value) }
    return AXError(rawValue: Int32(answer.error.int))!
  }
}

public func AXUIElementGetTypeID() -> CFTypeID { standInTypeID(AXUIElement.self) }
public func AXUIElementCreateApplication(_ pid: pid_t) -> AXUIElement { AXUIElement("app:\(pid)") }
public func AXUIElementCreateSystemWide() -> AXUIElement { AXUIElement("system") }
public func AXIsProcessTrusted() -> Bool { Desktop.call("grants").accessibility.bool }

public func AXUIElementSetMessagingTimeout(_ element: AXUIElement, _ timeoutInSeconds: Float) -> AXError {
  Desktop.call("setTimeout", ["element": element.token, "seconds": Double(timeoutInSeconds)])
  return .success
}

public func AXUIElementCopyMultipleAttributeValues(
  _ element: AXUIElement, _ attributes: CFArray, _ options: AXCopyMultipleAttributeOptions,
  _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  element.ask("get", ["names": attributes.map { $0 as! String }]) { values.pointee = decode($0) as? NSArray }
}

public func AXUIElementCopyAttributeValues(
  _ element: AXUIElement, _ attribute: CFString, _ index: CFIndex, _ maxValues: CFIndex,
  _ values: UnsafeMutablePointer<CFArray?>
) -> AXError {
  element.ask("slice", ["name": attribute as String, "start": index, "limit": maxValues]) {
    values.pointee = decode($0) as? NSArray
  }
}

public func AXUIElementGetAttributeValueCount(
  _ element: AXUIElement, _ attribute: CFString, _ count: UnsafeMutablePointer<CFIndex>
) -> AXError {
  element.ask("count", ["name": attribute as String]) { count.pointee = $0.int }
}

public func AXUIElementCopyActionNames(_ element: AXUIElement, _ names: UnsafeMutablePointer<CFArray?>)
  -> AXError
{
  element.ask("actions") { names.pointee = decode($0) as? NSArray }
}

public func AXUIElementPerformAction(_ element: AXUIElement, _ action: CFString) -> AXError {
  element.ask("perform", ["name": action as String])
}

public func AXUIElementIsAttributeSettable(
  _ element: AXUIElement, _ attribute: CFString, _ settable: UnsafeMutablePointer<DarwinBoolean>
) -> AXError {
  element.ask("settable", ["name": attribute as String]) { settable.pointee = $0.bool ? true : false }
}

public func AXUIElementSetAttributeValue(_ element: AXUIElement, _ attribute: CFString, _ value: CFTypeRef)
  -> AXError
{
  element.ask("set", ["name": attribute as String, "value": encode(value)])
}

public func AXUIElementCopyElementAtPosition(
  _ application: AXUIElement, _ x: Float, _ y: Float, _ element: UnsafeMutablePointer<AXUIElement?>
) -> AXError {
  application.ask("hit", ["x": Double(x), "y": Double(y)]) { element.pointee = decode($0) as? AXUIElement }
}
