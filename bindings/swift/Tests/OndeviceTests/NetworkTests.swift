import Foundation
import Ondevice
import XCTest

/// It takes the shapes of the exported packages, and finds every character equally likely.
private final class Ignorant: Network, @unchecked Sendable {
  var packages: Set<String> = []
  var fault: (() throws -> [String: Tensor<Float>])?

  func predict(
    _ package: String, integers: [String: Tensor<Int32>], floats: [String: Tensor<Float>]
  ) throws -> [String: Tensor<Float>] {
    if let fault { return try fault() }
    packages.insert(package)
    func filled(_ shape: [Int], _ value: Float) -> Tensor<Float> {
      Tensor(shape: shape, scalars: Array(repeating: value, count: shape.reduce(1, *)))
    }
    if package == "encoder" {
      XCTAssertEqual(integers["words"]?.shape, [1, 24, 2])
      XCTAssert([32, 64, 128, 256, 512].map { [3, $0, 3] }.contains(integers["grams"]!.shape))
      return ["expected": filled([1, 24, 96], 1), "mask_1": filled([1, 1, 1, 512], 2)]
    }
    XCTAssertEqual(floats.mapValues { $0.scalars.last }, ["expected": 1, "mask_1": 2])
    let positions = integers["rows"]!.shape[1]
    XCTAssert([32, 64, 128, 256, 512, 1024, 2048].contains(positions))
    return [
      "log_probs": filled([1, positions, 38], -log(38)), "judged": filled([1, positions, 2], 0),
    ]
  }
}

final class NetworkTests: XCTestCase {
  /// Only a word that the first pass is torn about reaches the network.
  private let text = "Teh wolk ws fon nd ber, nd hes frend sed it wos to lat fer tha bos"

  /// The shipped tables, as the export for Core ML has them.
  private func exported() throws -> [URL] {
    let folder = try temporaryFolder().appendingPathComponent("en")
    try FileManager.default.copyItem(at: Corrector.shipped([.english])[0], to: folder)
    for graph in ["encoder.onnx", "decoder.onnx"] {
      try FileManager.default.removeItem(at: folder.appendingPathComponent(graph))
    }
    let manifest = folder.appendingPathComponent("manifest.json")
    let json = try String(contentsOf: manifest, encoding: .utf8)
    try Data(json.replacingOccurrences(of: "\"onnx\"", with: "\"coreml\"").utf8).write(to: manifest)
    return [folder]
  }

  func testTheHostRunsItsBundlesAndIsLetGo() throws {
    weak var kept: Ignorant?
    do {
      let network = Ignorant()
      kept = network
      let bundles = try exported() + Corrector.shipped([.chinese])
      let corrector = try Corrector(bundles: bundles, network: network)
      let correction = try corrector.correct(text + ". 他每天早上都去公圆跑步。")
      XCTAssertEqual(correction.edits.last?.replacement, "园")
      XCTAssertEqual(network.packages, ["encoder", "decoder"])
    }
    XCTAssertNil(kept)
  }

  func testItsFaultsAreThrown() throws {
    struct Overheated: Error {}
    let (bundles, network) = (try exported(), Ignorant())
    assertThrows(.badBundle, "coreml format", try Corrector(bundles: bundles))
    let corrector = try Corrector(bundles: bundles, network: network)
    network.fault = { throw Overheated() }
    assertThrows(.networkFailed, "Overheated", try corrector.correct(text))
    network.fault = { ["expected": Tensor(shape: [1, 24], scalars: [0])] }
    assertThrows(.networkFailed, "doesn't fill", try corrector.correct(text))
  }
}
