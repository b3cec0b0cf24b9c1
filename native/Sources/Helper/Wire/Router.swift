import Foundation

enum Router {
  private struct Header: Decodable {
    let id: Int
    let method: String
  }

  private struct Request<Params: Decodable>: Decodable {
    let params: Params
  }

  private struct Reply<Value: Encodable>: Encodable {
    let id: Int
    var result: Value?
    var fault: Fault?
  }

  static func answer(_ frame: Frame) {
    guard let header = try? JSONDecoder().decode(Header.self, from: frame.json) else { return }
    do {
      Streams.write(try run(header, frame))
    } catch {
      let reply = Reply<Nothing>(id: header.id, fault: Fault.from(error))
      if let json = try? JSONEncoder().encode(reply) { Streams.write(Frame(json: json)) }
    }
  }

  private static func run(_ header: Header, _ frame: Frame) throws -> Frame {
    func params<Params: Decodable>() throws -> Params {
      try JSONDecoder().decode(Request<Params>.self, from: frame.json).params
    }
    func reply<Value: Encodable>(_ result: Value, _ bytes: Data = Data()) throws -> Frame {
      Frame(json: try JSONEncoder().encode(Reply(id: header.id, result: result)), bytes: bytes)
    }

    switch header.method {
    case "status": return try reply(Status.current())
    case "scene": return try reply(Scene.current())
    case "stack": return try reply(Stack.current())
    case "pointer": return try reply(Poster.pointer())
    case "layout": return try reply(KeyboardLayout.current())
    case "bundles": return try reply(Apps.describe(params()))
    case "handler": return try reply(Apps.handler(params()))
    case "launch": return try reply(Apps.launch(params()))
    case "start": return try reply(Programs.start(params()))
    case "windows": return try reply(AppWindows.list(params()))
    case "tree": return try reply(TreeWalk(params()).descend())
    case "lineage": return try reply(TreeWalk(params()).ascend())
    case "get": return try reply(Elements.get(params()))
    case "hit": return try reply(Elements.hit(params()))
    case "recognize": return try reply(TextRecognition.run(params(), frame.bytes))
    case "capture":
      let (picture, pixels) = try Capture.take(params())
      return try reply(picture, pixels)
    case "readClipboard":
      let (content, png) = try Clipboard.read(params())
      return try reply(content, png)
    case "writeClipboard": try Clipboard.write(params(), png: frame.bytes)
    case "set": try Elements.set(params())
    case "act": try Elements.act(params())
    case "observe": try Observers.update(params())
    case "post": try Poster.post(params())
    case "occlusion": try SkyLight.setOcclusionReports(params())
    case "watchPerson": try PersonWatch.update(params())
    case "farewell": try Farewell.update(params())
    default: throw Fault.failed("There is no method \(header.method).")
    }
    return try reply(Nothing())
  }
}
