// Checked against the generated Swift interfaces of NSPasteboard.h and NSBitmapImageRep.h.
import ApplicationServices

public final class NSPasteboard {
  public struct PasteboardType: Hashable {
    public let rawValue: String

    public static let string = PasteboardType(rawValue: "public.utf8-plain-text")
    public static let png = PasteboardType(rawValue: "public.png")
    public static let tiff = PasteboardType(rawValue: "public.tiff")
  }

  public class var general: NSPasteboard { NSPasteboard() }

  public var types: [PasteboardType]? {
    Desktop.call("pasteboardTypes").list.map { PasteboardType(rawValue: $0.string!) }
  }

  public func clearContents() -> Int { Desktop.call("clearPasteboard").int }

  public func data(forType dataType: PasteboardType) -> Data? {
    Desktop.call("readPasteboard", ["type": dataType.rawValue]).data
  }

  public func string(forType dataType: PasteboardType) -> String? {
    data(forType: dataType).map { String(decoding: $0, as: UTF8.self) }
  }

  public func setData(_ data: Data?, forType dataType: PasteboardType) -> Bool {
    Desktop.call("writePasteboard", ["type": dataType.rawValue, "data": data?.base64EncodedString()]).bool
  }

  public func setString(_ string: String, forType dataType: PasteboardType) -> Bool {
    setData(Data(string.utf8), forType: dataType)
  }
}

public final class NSBitmapImageRep {
  public enum FileType: UInt { case tiff, bmp, gif, jpeg, png, jpeg2000 }
  public struct PropertyKey: Hashable {}

  private let source: Data

  public init?(data: Data) { source = data }

  public func representation(using storageType: FileType, properties: [PropertyKey: Any]) -> Data? {
    Desktop.call("convertImage", ["data": source.base64EncodedString(), "to": "\(storageType)"]).data
  }
}
