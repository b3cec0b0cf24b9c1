// Checked against the generated Swift interfaces of CGImage.h and CGBitmapContext.h, and Apple's reference
// pages for their initializers. Only BGRA at its own size is drawn; anything else stops the test.
import StandInCore

public enum CGImageAlphaInfo: UInt32 {
  case none, premultipliedLast, premultipliedFirst, last, first, noneSkipLast, noneSkipFirst, alphaOnly
}
public enum CGImageByteOrderInfo: UInt32 { case order32Little = 0x2000 }
public enum CGColorRenderingIntent: Int32 { case defaultIntent }

public struct CGBitmapInfo: OptionSet {
  public let rawValue: UInt32

  public init(rawValue: UInt32) { self.rawValue = rawValue }
}

private let bgra: UInt32 = 0x2006

public final class CGColorSpace {
  public static let sRGB: CFString = "kCGColorSpaceSRGB"

  public init?(name: CFString) {}
}

public final class CGDataProvider {
  let bytes: Data

  public init?(data: CFData) { bytes = data as Data }
}

public final class CGImage {
  public let width: Int
  public let height: Int
  public let standInBytes: Data

  public class var typeID: CFTypeID { standInTypeID(CGImage.self) }

  public init?(
    width: Int, height: Int, bitsPerComponent: Int, bitsPerPixel: Int, bytesPerRow: Int, space: CGColorSpace,
    bitmapInfo: CGBitmapInfo, provider: CGDataProvider, decode: UnsafePointer<CGFloat>?,
    shouldInterpolate: Bool, intent: CGColorRenderingIntent
  ) {
    precondition(bitmapInfo.rawValue == bgra && bytesPerRow == width * 4)
    (self.width, self.height, standInBytes) = (width, height, provider.bytes)
  }

  public init?(standIn picture: Answer) {
    guard let path = picture.file.string, let bytes = FileManager.default.contents(atPath: path) else {
      return nil
    }
    unlink(path)
    (width, height, standInBytes) = (picture.width.int, picture.height.int, bytes)
  }

  private init(width: Int, height: Int, bytes: Data) {
    (self.width, self.height, standInBytes) = (width, height, bytes)
  }

  public func cropping(to rect: CGRect) -> CGImage? {
    var bytes = Data()
    for row in Int(rect.minY)..<Int(rect.maxY) {
      let start = (row * width + Int(rect.minX)) * 4
      bytes.append(standInBytes[start..<start + Int(rect.width) * 4])
    }
    return CGImage(width: Int(rect.width), height: Int(rect.height), bytes: bytes)
  }
}

public final class CGContext {
  private let target: UnsafeMutableRawBufferPointer

  public init?(
    data: UnsafeMutableRawPointer?, width: Int, height: Int, bitsPerComponent: Int, bytesPerRow: Int,
    space: CGColorSpace, bitmapInfo: UInt32
  ) {
    precondition(bitmapInfo == bgra && bytesPerRow == width * 4)
    target = UnsafeMutableRawBufferPointer(start: data, count: bytesPerRow * height)
  }

  public func draw(_ image: CGImage, in rect: CGRect, byTiling: Bool = false) {
    precondition(rect == CGRect(x: 0, y: 0, width: image.width, height: image.height))
    image.standInBytes.copyBytes(to: target)
  }
}
