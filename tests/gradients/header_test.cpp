// Seeds and reads derivatives through a generated header.
#include <fit.h>

#include <array>
#include <catch2/catch.hpp>

TEST_CASE("the header has each companion as a field") {
  using Points = std::array<tic::vec2, 2>;
  auto device = tic::runtime::Device::create("cpu");
  auto bundle = fit::load_bundle();
  REQUIRE(device);
  REQUIRE(bundle);
  auto instance = fit::Instance::create(*device, *bundle);
  REQUIRE(instance);
  const Points points{tic::vec2(1, 2), tic::vec2(3, 4)}, direction{tic::vec2(1, 0), tic::vec2(0, 1)};
  const std::array<float, 2> weights{1, 10};
  REQUIRE(fit::points.write(*instance, points));
  REQUIRE(fit::weights.write(*instance, weights));

  Points gradient;
  REQUIRE(fit::loss_grad.set(*instance, 2.0f));
  REQUIRE(fit::reverse(*instance));
  REQUIRE(fit::points_grad.read(*instance, gradient));
  CHECK((gradient == Points{tic::vec2(4, 2), tic::vec2(80, 60)}));

  REQUIRE(fit::points_tangent.write(*instance, direction));
  REQUIRE(fit::forward(*instance));
  auto tangent = fit::loss_tangent.get(*instance);
  REQUIRE(tangent);
  CHECK(*tangent == 32);
}
