// Checked against the generated Swift interfaces of VNRequestHandler.h and VNRecognizeTextRequest.h, and
// Apple's reference page for VNRecognizedTextObservation.
@_exported import CoreGraphics

public typealias VNConfidence = Float

public struct VNImageOption: Hashable {}
public enum VNRequestTextRecognitionLevel: Int { case accurate, fast }

public struct VNRecognizedText {
  public let string: String
  public let confidence: VNConfidence
}

public final class VNRecognizedTextObservation {
  private let line: Answer

  init(_ line: Answer) { self.line = line }
  public var boundingBox: CGRect { line.box.rect }

  public func topCandidates(_ maxCandidateCount: Int) -> [VNRecognizedText] {
    [VNRecognizedText(string: line.text.string!, confidence: Float(line.confidence.double))]
  }
}

public class VNRequest {}

public final class VNRecognizeTextRequest: VNRequest {
  public var recognitionLevel = VNRequestTextRecognitionLevel.accurate
  public var usesLanguageCorrection = true
  public var automaticallyDetectsLanguage = false
  public fileprivate(set) var results: [VNRecognizedTextObservation]?

  public override init() {}
}

public final class VNImageRequestHandler {
  private let image: CGImage

  public init(cgImage image: CGImage, options: [VNImageOption: Any] = [:]) { self.image = image }

  public func perform(_ requests: [VNRequest]) throws {
    let pixels = image.standInBytes.base64EncodedString()
    let lines = Desktop.call("recognize", ["width": image.width, "height": image.height, "pixels": pixels])
    for case let request as VNRecognizeTextRequest in requests {
      request.results = lines.list.map { VNRecognizedTextObservation($0) }
    }
  }
}
