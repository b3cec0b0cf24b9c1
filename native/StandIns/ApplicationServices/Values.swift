// Checked against Apple's reference page for AXValue.h.
import CoreGraphics

public enum AXValueType: UInt32 { case illegal, cgPoint, cgSize, cgRect, cfRange, axError }

public final class AXValue {
  let type: AXValueType
  let bytes: [UInt8]

  init<Content>(_ type: AXValueType, _ content: Content) {
    self.type = type
    bytes = withUnsafeBytes(of: content) { Array($0) }
  }

  func content<Content>(_ type: Content.Type) -> Content {
    bytes.withUnsafeBytes { $0.loadUnaligned(as: type) }
  }
}

public func AXValueGetTypeID() -> CFTypeID { standInTypeID(AXValue.self) }
public func AXValueGetType(_ value: AXValue) -> AXValueType { value.type }

public func AXValueCreate(_ theType: AXValueType, _ valuePtr: UnsafeRawPointer) -> AXValue? {
  switch theType {
  case .cgPoint: AXValue(theType, valuePtr.load(as: CGPoint.self))
  case .cgSize: AXValue(theType, valuePtr.load(as: CGSize.self))
  case .cfRange: AXValue(theType, valuePtr.load(as: CFRange.self))
  default: nil
  }
}

public func AXValueGetValue(_ value: AXValue, _ theType: AXValueType, _ valuePtr: UnsafeMutableRawPointer)
  -> Bool
{
  guard value.type == theType else { return false }
  valuePtr.copyMemory(from: value.bytes, byteCount: value.bytes.count)
  return true
}

func decode(_ value: Answer) -> AnyObject {
  if let text = value.string { return NSString(string: text) }
  if let number = value.raw as? NSNumber { return number }
  if value.raw is [Any] { return NSArray(array: value.list.map(decode)) }
  if !value.exists { return AXValue(.axError, AXError.attributeUnsupported.rawValue) }
  if let token = value.element.string { return AXUIElement(token) }
  if value.x.exists { return AXValue(.cgPoint, value.point) }
  if value.width.exists { return AXValue(.cgSize, value.size) }
  return AXValue(.cfRange, CFRange(location: value.location.int, length: value.length.int))
}

func encode(_ value: AnyObject) -> Any {
  guard let packed = value as? AXValue else { return (value as? String).map { $0 as Any } ?? value }
  switch packed.type {
  case .cgPoint:
    let point = packed.content(CGPoint.self)
    return ["x": Double(point.x), "y": Double(point.y)]
  case .cgSize:
    let size = packed.content(CGSize.self)
    return ["width": Double(size.width), "height": Double(size.height)]
  default:
    let range = packed.content(CFRange.self)
    return ["location": range.location, "length": range.length]
  }
}
