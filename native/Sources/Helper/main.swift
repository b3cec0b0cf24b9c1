import CoreGraphics
import Foundation

// Connects to the window server. Without it, the first capture filter aborts the process.
_ = CGMainDisplayID()

signal(SIGPIPE, SIG_IGN)
let signalSources = [SIGTERM, SIGINT, SIGHUP].map { (number: Int32) -> DispatchSourceSignal in
  signal(number, SIG_IGN)
  let source = DispatchSource.makeSignalSource(signal: number, queue: .global())
  source.setEventHandler { Farewell.leave() }
  source.resume()
  return source
}

Thread.detachNewThread {
  while let frame = Streams.read() {
    // A thread each, since any call may block on a frozen app and must hold up no other.
    Thread.detachNewThread { autoreleasepool { Router.answer(frame) } }
  }
  Farewell.leave()
}

// Observers and the list of running apps work only while the main run loop does, and a run loop
// with nothing to wait for returns.
RunLoop.main.add(Timer(timeInterval: 86_400, repeats: true) { _ in }, forMode: .default)
RunLoop.main.run()
