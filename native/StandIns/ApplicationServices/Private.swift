// Apple documents none of these. Their C types were checked against SkyLightSPI.swift of
// hyprcat/open-codex-computer-use, and that of the disclaimer against published Swift, Rust and C callers.
// Taking strings, this dlopen and dlsym win over the C library's.
import CoreGraphics

private typealias Pointer = UnsafeMutableRawPointer

public func dlopen(_ path: String, _ mode: Int32) -> UnsafeMutableRawPointer! {
  path.hasPrefix("/System/Library/") ? Pointer(bitPattern: 1) : nil
}

public func dlsym(_ handle: UnsafeMutableRawPointer!, _ name: String) -> UnsafeMutableRawPointer! {
  missing.contains(name) ? nil : symbols[name]
}

private let missing = Desktop.call("missingSymbols").list.compactMap { $0.string }

private func object<Object: AnyObject>(_ pointer: Pointer, _ type: Object.Type) -> Object {
  Unmanaged<Object>.fromOpaque(pointer).takeUnretainedValue()
}

private func retained(_ items: [Any]) -> Pointer? { Unmanaged.passRetained(NSArray(array: items)).toOpaque() }

/// A process's serial number is its pid, in the high half.
private func pid(_ serial: UnsafeRawPointer) -> Int { Int(serial.load(as: UInt64.self) >> 32) }

private let postToPid: @convention(c) (pid_t, Pointer) -> Void = {
  object($1, CGEvent.self).standInPost(by: "SkyLight", to: $0)
}
private let setWindowLocation: @convention(c) (Pointer, Double, Double) -> Void = {
  object($0, CGEvent.self).standInDetails["windowLocation"] = ["x": $1, "y": $2]
}
private let postRecord: @convention(c) (UnsafeRawPointer, UnsafePointer<UInt8>) -> Int32 = {
  Desktop.call("postRecord", ["pid": pid($0), "bytes": Data(bytes: $1, count: 248).base64EncodedString()])
  return 0
}
private let processForPid: @convention(c) (pid_t, Pointer) -> Int32 = { pid, serial in
  serial.storeBytes(of: UInt64(pid) << 32, as: UInt64.self)
  return Desktop.call("apps").list.contains { $0.pid.int == pid } ? 0 : -600
}
private let frontProcess: @convention(c) (Pointer) -> Int32 = {
  $0.storeBytes(of: UInt64(Desktop.call("frontApp").pid.int) << 32, as: UInt64.self)
  return 0
}
private let setFrontProcess: @convention(c) (UnsafeRawPointer, CGWindowID, UInt32) -> Int32 = {
  serial, window, _ in
  Desktop.call("setFront", ["pid": pid(serial), "window": Int(window)])
  return 0
}
private let windowOfElement: @convention(c) (Pointer, UnsafeMutablePointer<CGWindowID>) -> Int32 = {
  element, id in
  object(element, AXUIElement.self).ask("window") { id.pointee = UInt32($0.int) }.rawValue
}
private let connection: @convention(c) () -> UInt32 = { 1 }
private let captureWindows: @convention(c) (UInt32, UnsafePointer<CGWindowID>, Int32, UInt32) -> Pointer? = {
  _, windows, _, _ in
  CGImage(standIn: Desktop.call("backingStore", ["window": Int(windows.pointee)])).flatMap { retained([$0]) }
}
private let occlusion: @convention(c) (UInt32, CGWindowID, UInt8, UnsafeMutablePointer<UInt8>?) -> Int32 = {
  _, window, enabled, _ in
  Desktop.call("reportOcclusion", ["window": Int(window), "on": enabled == 1])
  return 0
}
private let spacesOfWindows: @convention(c) (UInt32, Int32, Pointer) -> Pointer? = { _, _, list in
  let window = (object(list, NSArray.self)[0] as! NSNumber).intValue
  return retained(Desktop.call("spaces", ["window": window]).list.compactMap { $0.raw })
}
private let displaySpaces: @convention(c) (UInt32) -> Pointer? = { _ in
  retained(Desktop.call("displaySpaces").list.compactMap { $0.raw })
}
private let disclaim: @convention(c) (Pointer, Int32) -> Int32 = { _, on in
  Desktop.call("disclaim", ["on": on == 1])
  return 0
}

private let symbols: [String: Pointer] = [
  "SLEventPostToPid": unsafeBitCast(postToPid, to: Pointer.self),
  "CGEventSetWindowLocation": unsafeBitCast(setWindowLocation, to: Pointer.self),
  "SLPSPostEventRecordTo": unsafeBitCast(postRecord, to: Pointer.self),
  "GetProcessForPID": unsafeBitCast(processForPid, to: Pointer.self),
  "_SLPSGetFrontProcess": unsafeBitCast(frontProcess, to: Pointer.self),
  "_SLPSSetFrontProcessWithOptions": unsafeBitCast(setFrontProcess, to: Pointer.self),
  "_AXUIElementGetWindow": unsafeBitCast(windowOfElement, to: Pointer.self),
  "SLSMainConnectionID": unsafeBitCast(connection, to: Pointer.self),
  "SLSHWCaptureWindowList": unsafeBitCast(captureWindows, to: Pointer.self),
  "SLSPackagesEnableWindowOcclusionNotifications": unsafeBitCast(occlusion, to: Pointer.self),
  "SLSCopySpacesForWindows": unsafeBitCast(spacesOfWindows, to: Pointer.self),
  "SLSCopyManagedDisplaySpaces": unsafeBitCast(displaySpaces, to: Pointer.self),
  "responsibility_spawnattrs_setdisclaim": unsafeBitCast(disclaim, to: Pointer.self),
]
