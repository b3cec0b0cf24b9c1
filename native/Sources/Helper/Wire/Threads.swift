import Foundation

final class Locked<Value>: @unchecked Sendable {
  private let lock = NSLock()
  private var value: Value

  init(_ value: Value) {
    self.value = value
  }

  func with<Outcome>(_ body: (inout Value) throws -> Outcome) rethrows -> Outcome {
    lock.lock()
    defer { lock.unlock() }
    return try body(&value)
  }
}

/// Lets a request's thread wait for one of Apple's completion handlers.
final class Completion<Value>: @unchecked Sendable {
  private let done = DispatchSemaphore(value: 0)
  private let outcome = Locked<(value: Value?, error: Error?)>((nil, nil))

  func finish(_ value: Value?, _ error: Error?) {
    outcome.with { $0 = (value, error) }
    done.signal()
  }

  func wait(seconds: Double) throws -> Value {
    _ = done.wait(timeout: .now() + seconds)
    let (value, error) = outcome.with { $0 }
    if let value { return value }
    throw error ?? Fault.failed("macOS gave no answer within \(Int(seconds)) s.")
  }
}
