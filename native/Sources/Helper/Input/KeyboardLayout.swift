import Carbon
import Foundation

/// What each key types, by key code. A dead key types nothing.
struct KeyboardLayout: Encodable {
  let plain: [String]
  let shift: [String]
  let option: [String]
  let shiftOption: [String]
  let command: [String]

  /// The layout in use, then the Latin one that shortcuts fall back on.
  static func current() -> [KeyboardLayout] {
    // Text Input Sources trap on any other thread.
    DispatchQueue.main.sync { () -> [KeyboardLayout] in
      let sources: [TISInputSource?] = [
        TISCopyCurrentKeyboardLayoutInputSource()?.takeRetainedValue(),
        TISCopyCurrentASCIICapableKeyboardLayoutInputSource()?.takeRetainedValue(),
      ]
      return sources.compactMap { $0 }.compactMap { KeyboardLayout($0) }
    }
  }

  private init?(_ source: TISInputSource) {
    guard let property = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData) else {
      return nil
    }
    let data = Unmanaged<CFData>.fromOpaque(property).takeUnretainedValue() as Data
    // Carbon's modifier bits, shifted right by 8.
    plain = KeyboardLayout.characters(data, modifiers: 0)
    command = KeyboardLayout.characters(data, modifiers: 1)
    shift = KeyboardLayout.characters(data, modifiers: 2)
    option = KeyboardLayout.characters(data, modifiers: 8)
    shiftOption = KeyboardLayout.characters(data, modifiers: 10)
  }

  private static func characters(_ data: Data, modifiers: UInt32) -> [String] {
    data.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> [String] in
      guard let layout = bytes.baseAddress?.assumingMemoryBound(to: UCKeyboardLayout.self) else { return [] }
      return (0..<96).map { (code: UInt16) -> String in
        var deadKeys: UInt32 = 0
        var length = 0
        var units = [UInt16](repeating: 0, count: 4)
        let status = UCKeyTranslate(
          layout, code, UInt16(kUCKeyActionDown), modifiers, UInt32(LMGetKbdType()), 0, &deadKeys, 4, &length,
          &units)
        return status == 0 ? String(decoding: units.prefix(length), as: UTF16.self) : ""
      }
    }
  }
}
