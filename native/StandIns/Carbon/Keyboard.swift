// UCKeyTranslate was checked against Apple's reference page. Text Input Sources have none, and were
// checked against how several published Mac apps call them.
@_exported import ApplicationServices

public struct UCKeyboardLayout { let index: UInt8 }

public final class TISInputSource {
  let data: CFData

  /// Apple's traps on any other thread too.
  init(index: UInt8) {
    precondition(Thread.isMainThread)
    data = NSData(data: Data([index]))
  }
}

public let kTISPropertyUnicodeKeyLayoutData: CFString! = "TISPropertyUnicodeKeyLayoutData"
public var kUCKeyActionDown: Int { 0 }

private var layouts = [Answer]()

public func TISCopyCurrentKeyboardLayoutInputSource() -> Unmanaged<TISInputSource>! {
  layouts = Desktop.call("keyboardLayouts").list
  return .passRetained(TISInputSource(index: 0))
}

public func TISCopyCurrentASCIICapableKeyboardLayoutInputSource() -> Unmanaged<TISInputSource>! {
  .passRetained(TISInputSource(index: 1))
}

public func TISGetInputSourceProperty(_ inputSource: TISInputSource!, _ propertyKey: CFString!)
  -> UnsafeMutableRawPointer!
{
  Unmanaged.passUnretained(inputSource.data).toOpaque()
}

public func LMGetKbdType() -> UInt8 { 40 }
public func IsSecureEventInputEnabled() -> Bool { Desktop.call("secureInput").bool }

public func UCKeyTranslate(
  _ keyLayoutPtr: UnsafePointer<UCKeyboardLayout>!, _ virtualKeyCode: UInt16, _ keyAction: UInt16,
  _ modifierKeyState: UInt32, _ keyboardType: UInt32, _ keyTranslateOptions: OptionBits,
  _ deadKeyState: UnsafeMutablePointer<UInt32>!, _ maxStringLength: Int,
  _ actualStringLength: UnsafeMutablePointer<Int>!, _ unicodeString: UnsafeMutablePointer<UniChar>!
) -> OSStatus {
  let level = layouts[Int(keyLayoutPtr.pointee.index)][dynamicMember: "\(modifierKeyState)"]
  let units = Array((level[dynamicMember: "\(virtualKeyCode)"].string ?? "").utf16.prefix(maxStringLength))
  unicodeString.update(from: units, count: units.count)
  actualStringLength.pointee = units.count
  return 0
}
