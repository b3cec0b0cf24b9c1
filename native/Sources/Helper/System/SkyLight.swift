import ApplicationServices
import Foundation

/// Every undocumented call, each found at run time so that a macOS without it gives a refusal and
/// not a crash. Objects cross as plain pointers.
enum SkyLight {
  struct Occlusion: Decodable {
    let window: CGWindowID
    let reported: Bool
  }

  private enum Symbol: String, CaseIterable {
    case postToPid = "SLEventPostToPid"
    case setWindowLocation = "CGEventSetWindowLocation"
    case postRecord = "SLPSPostEventRecordTo"
    case processForPid = "GetProcessForPID"
    case frontProcess = "_SLPSGetFrontProcess"
    case setFrontProcess = "_SLPSSetFrontProcessWithOptions"
    case windowOfElement = "_AXUIElementGetWindow"
    case connection = "SLSMainConnectionID"
    case captureWindows = "SLSHWCaptureWindowList"
    case occlusion = "SLSPackagesEnableWindowOcclusionNotifications"
    case spacesOfWindows = "SLSCopySpacesForWindows"
    case displaySpaces = "SLSCopyManagedDisplaySpaces"
    case disclaim = "responsibility_spawnattrs_setdisclaim"
  }

  private typealias Pointer = UnsafeMutableRawPointer

  private static let addresses: [Symbol: Pointer] = {
    let libraries = [
      "/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight",
      "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices",
      "/usr/lib/libSystem.B.dylib",
    ].compactMap { (path: String) -> Pointer? in dlopen(path, RTLD_LAZY | RTLD_GLOBAL) }
    var found = [Symbol: Pointer]()
    for symbol in Symbol.allCases {
      found[symbol] =
        libraries.compactMap { (library: Pointer) -> Pointer? in dlsym(library, symbol.rawValue) }.first
    }
    return found
  }()

  static var missingSymbols: [String] {
    Symbol.allCases.filter { addresses[$0] == nil }.map { $0.rawValue }
  }

  static func post(_ event: CGEvent, to pid: pid_t) throws {
    typealias Call = @convention(c) (pid_t, Pointer) -> Void
    try pointing(at: event) { try find(.postToPid, Call.self)(pid, $0) }
  }

  static func setWindowLocation(of event: CGEvent, to point: Point) throws {
    typealias Call = @convention(c) (Pointer, Double, Double) -> Void
    try pointing(at: event) { try find(.setWindowLocation, Call.self)($0, point.x, point.y) }
  }

  /// Tells a process something about its focus. One that is really in front is left alone.
  static func post(record: Data, to pid: pid_t, evenInFront: Bool) throws {
    typealias Front = @convention(c) (UnsafeMutablePointer<UInt64>) -> Int32
    typealias Call = @convention(c) (UnsafePointer<UInt64>, UnsafePointer<UInt8>) -> Int32
    var process = try serialNumber(of: pid)
    var front: UInt64 = 0
    try check(find(.frontProcess, Front.self)(&front), .frontProcess)
    if front == process, !evenInFront { return }
    // Newer systems read a little past the record's stated length.
    let padded = [UInt8](record) + [UInt8](repeating: 0, count: 8)
    try check(find(.postRecord, Call.self)(&process, padded), .postRecord)
  }

  /// Unlike AppKit's request to activate, macOS does not refuse this from the background.
  static func bringToFront(_ window: CGWindowID, of pid: pid_t) throws {
    typealias Call = @convention(c) (UnsafePointer<UInt64>, CGWindowID, UInt32) -> Int32
    let asIfByUser: UInt32 = 0x200
    var process = try serialNumber(of: pid)
    try check(find(.setFrontProcess, Call.self)(&process, window, asIfByUser), .setFrontProcess)
  }

  static func window(of element: AXUIElement) throws -> CGWindowID? {
    typealias Call = @convention(c) (Pointer, UnsafeMutablePointer<CGWindowID>) -> Int32
    var id: CGWindowID = 0
    let status = try pointing(at: element) { try find(.windowOfElement, Call.self)($0, &id) }
    if let error = AXError(rawValue: status), error.endsRequest { try error.check() }
    return status == 0 && id != 0 ? id : nil
  }

  /// The window's backing store, which is there even where ScreenCaptureKit fails.
  static func image(of window: CGWindowID) throws -> CGImage {
    typealias Call = @convention(c) (UInt32, UnsafePointer<CGWindowID>, Int32, UInt32) -> Pointer?
    let unclipped: UInt32 = 0x800
    let images = try owned(find(.captureWindows, Call.self)(connection(), [window], 1, unclipped))
    guard let image = objects(in: images).first, CFGetTypeID(image) == CGImage.typeID else {
      throw Fault.failed("The window server has no image of it.")
    }
    return (image as! CGImage)
  }

  static func setOcclusionReports(_ request: Occlusion) throws {
    typealias Call = @convention(c) (UInt32, CGWindowID, UInt8, UnsafeMutablePointer<UInt8>?) -> Int32
    let call = try find(.occlusion, Call.self)
    try check(call(connection(), request.window, request.reported ? 1 : 0, nil), .occlusion)
  }

  static func spaces(of window: CGWindowID) throws -> [Int] {
    typealias Call = @convention(c) (UInt32, Int32, Pointer) -> Pointer?
    let everyKind: Int32 = 7
    let list = try pointing(at: NSArray(array: [NSNumber(value: window)])) {
      try owned(find(.spacesOfWindows, Call.self)(connection(), everyKind, $0))
    }
    return objects(in: list).compactMap { ($0 as? NSNumber)?.intValue }
  }

  /// The Space that each display shows.
  static func currentSpaces() throws -> [Int] {
    typealias Call = @convention(c) (UInt32) -> Pointer?
    let displays = try owned(find(.displaySpaces, Call.self)(connection()))
    return objects(in: displays).compactMap { (display: AnyObject) -> Int? in
      let space = (display as? [String: Any])?["Current Space"] as? [String: Any]
      return (space?["id64"] as? NSNumber)?.intValue
    }
  }

  /// Marks a `posix_spawnattr_t` so that the new process holds permissions of its own.
  static func disclaim(_ attributes: UnsafeMutableRawPointer) throws {
    typealias Call = @convention(c) (Pointer, Int32) -> Int32
    try check(find(.disclaim, Call.self)(attributes, 1), .disclaim)
  }

  private static func connection() throws -> UInt32 {
    typealias Call = @convention(c) () -> UInt32
    return try find(.connection, Call.self)()
  }

  private static func serialNumber(of pid: pid_t) throws -> UInt64 {
    typealias Call = @convention(c) (pid_t, UnsafeMutablePointer<UInt64>) -> Int32
    var process: UInt64 = 0
    guard try find(.processForPid, Call.self)(pid, &process) == 0 else { throw Fault(kind: .notFound) }
    return process
  }

  private static func find<Call>(_ symbol: Symbol, _ type: Call.Type) throws -> Call {
    guard let address = addresses[symbol] else { throw Fault(kind: .missingSymbol, detail: symbol.rawValue) }
    return unsafeBitCast(address, to: type)
  }

  private static func check(_ status: Int32, _ symbol: Symbol) throws {
    if status != 0 { throw Fault.failed("\(symbol.rawValue) failed with status \(status).") }
  }

  private static func pointing<Value>(at object: AnyObject, _ body: (Pointer) throws -> Value) throws -> Value
  {
    try withExtendedLifetime(object) { try body(Unmanaged.passUnretained(object).toOpaque()) }
  }

  private static func owned(_ pointer: Pointer?) -> AnyObject? {
    pointer.map { Unmanaged<AnyObject>.fromOpaque($0).takeRetainedValue() }
  }
}
