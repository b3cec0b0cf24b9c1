import CoreGraphics
import Foundation

/// Between images and tight BGRA rows in sRGB.
enum Pixels {
  static func bytes(of image: CGImage) throws -> Data {
    var bytes = Data(count: image.width * image.height * 4)
    try withContext(on: &bytes, width: image.width, height: image.height) {
      $0.draw(image, in: CGRect(x: 0, y: 0, width: image.width, height: image.height))
    }
    return bytes
  }

  static func image(from source: Data, width: Int, height: Int) throws -> CGImage {
    guard source.count == width * height * 4,
      let space = CGColorSpace(name: CGColorSpace.sRGB),
      let provider = CGDataProvider(data: source as CFData),
      let image = CGImage(
        width: width, height: height, bitsPerComponent: 8, bitsPerPixel: 32, bytesPerRow: width * 4,
        space: space, bitmapInfo: CGBitmapInfo(rawValue: layout), provider: provider, decode: nil,
        shouldInterpolate: false, intent: .defaultIntent)
    else { throw Fault.failed("The pixels do not make an image of \(width) by \(height).") }
    return image
  }

  private static let layout: UInt32 =
    CGImageAlphaInfo.noneSkipFirst.rawValue | CGImageByteOrderInfo.order32Little.rawValue

  private static func withContext(on bytes: inout Data, width: Int, height: Int, _ body: (CGContext) -> Void)
    throws
  {
    try bytes.withUnsafeMutableBytes { (buffer: UnsafeMutableRawBufferPointer) throws -> Void in
      guard let space = CGColorSpace(name: CGColorSpace.sRGB),
        let context = CGContext(
          data: buffer.baseAddress, width: width, height: height, bitsPerComponent: 8, bytesPerRow: width * 4,
          space: space, bitmapInfo: layout)
      else { throw Fault.failed("There is no room for an image of \(width) by \(height).") }
      body(context)
    }
  }
}
