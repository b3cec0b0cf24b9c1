// Checked against Apple's reference page for CFMachPortCreateRunLoopSource, and against the run loop
// calls and casts in CursorWindowMotionWatch.swift and SkyLightSPI.swift of
// iFurySt/open-codex-computer-use. Linux has no toll-free bridging, so those types are aliases here.
@_exported import Foundation

public typealias CFTypeRef = AnyObject
public typealias CFTypeID = UInt
public typealias CFIndex = Int
public typealias CFTimeInterval = Double
public typealias CFString = NSString
public typealias CFArray = NSArray
public typealias CFDictionary = NSDictionary
public typealias CFData = NSData
public typealias OSStatus = Int32
public typealias OptionBits = UInt32
public typealias UniChar = UInt16

public struct CFRange {
  public var location: CFIndex
  public var length: CFIndex

  public init(location: CFIndex, length: CFIndex) {
    self.location = location
    self.length = length
  }
}

public struct DarwinBoolean: ExpressibleByBooleanLiteral {
  public let boolValue: Bool

  public init(booleanLiteral value: Bool) { boolValue = value }
}

public func standInTypeID(_ type: AnyClass) -> CFTypeID { UInt(bitPattern: ObjectIdentifier(type)) }
public func CFGetTypeID(_ cf: CFTypeRef!) -> CFTypeID { standInTypeID(type(of: cf!)) }

public func autoreleasepool<Result>(invoking body: () throws -> Result) rethrows -> Result { try body() }

public final class CFAllocator {}
public final class CFRunLoop {}

public struct CFRunLoopMode {
  public static let commonModes: CFRunLoopMode! = CFRunLoopMode()
}

/// Delivers nothing until it has joined a run loop.
public final class CFRunLoopSource {
  public private(set) var isScheduled = false

  public init() {}
  fileprivate func schedule() { isScheduled = true }
}

public final class CFMachPort {
  public let source = CFRunLoopSource()

  public init() {}
}

public func CFRunLoopGetMain() -> CFRunLoop! { CFRunLoop() }
public func CFRunLoopGetCurrent() -> CFRunLoop! { CFRunLoop() }
public func CFRunLoopRun() { DispatchSemaphore(value: 0).wait() }
public func CFRunLoopAddSource(_ rl: CFRunLoop!, _ source: CFRunLoopSource!, _ mode: CFRunLoopMode!) {
  source.schedule()
}
public func CFMachPortCreateRunLoopSource(_ allocator: CFAllocator!, _ port: CFMachPort!, _ order: CFIndex)
  -> CFRunLoopSource!
{
  port.source
}
