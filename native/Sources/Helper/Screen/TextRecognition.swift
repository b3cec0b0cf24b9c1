import CoreGraphics
import Foundation
import Vision

enum TextRecognition {
  struct Request: Decodable {
    let width: Int
    let height: Int
  }

  struct Line: Encodable {
    let text: String
    let confidence: Float
    /// From 0 to 1, from the image's bottom left.
    let box: Rect
  }

  static func run(_ request: Request, _ pixels: Data) throws -> [Line] {
    let image = try Pixels.image(from: pixels, width: request.width, height: request.height)
    let recognition = VNRecognizeTextRequest()
    recognition.recognitionLevel = .accurate
    recognition.automaticallyDetectsLanguage = true
    // Correction would turn file names and codes into dictionary words.
    recognition.usesLanguageCorrection = false
    try VNImageRequestHandler(cgImage: image, options: [:]).perform([recognition])
    return (recognition.results ?? []).compactMap { (observation: VNRecognizedTextObservation) -> Line? in
      guard let best = observation.topCandidates(1).first else { return nil }
      return Line(text: best.string, confidence: best.confidence, box: Rect(observation.boundingBox))
    }
  }
}
