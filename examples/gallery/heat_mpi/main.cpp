// Splits the plate of conduction.tk into strips of rows, one for each MPI rank. Before each step, neighbours
// swap their edge rows. The result has the same bits for any number of ranks.
#include <conduction.h>
#include <mpi.h>
#include <stb_image_write.h>

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace rt = tic::runtime;

constexpr int rows = conduction::temperature.shape[0], columns = conduction::temperature.shape[1];

// Ends every rank, since the others would wait for this one for ever.
[[noreturn]] void fail(const std::string& message) {
  std::fprintf(stderr, "heat_mpi: %s\n", message.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::abort();
}

void require(const rt::Status& status) {
  if (!status) fail(status.message());
}

template <class T>
T value_of(rt::Result<T> result) {
  require(result);
  return *std::move(result);
}

struct Strip {
  int rank, ranks;
  conduction::Instance& instance;
  const TicField* field;

  int first_row_of(int other) const { return rows * other / ranks; }
  int first_row() const { return first_row_of(rank); }
  int end_row() const { return first_row_of(rank + 1); }

  std::vector<float> read(int row, int count) const {
    const int64_t first[] = {row, 0}, extents[] = {count, columns};
    std::vector<float> values(count * columns);
    require(instance.read_region(field, first, extents, values.data(), values.size() * sizeof(float)));
    return values;
  }

  // Sends a row to the rank on one side, and stores the row that comes from the other side.
  void shift(int side, int sent_row, int received_row) const {
    const auto neighbour = [&](int other) { return other >= 0 && other < ranks ? other : MPI_PROC_NULL; };
    const int to = neighbour(rank + side), from = neighbour(rank - side);
    std::vector<float> row = read(sent_row, 1);
    MPI_Sendrecv_replace(row.data(), columns, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (from == MPI_PROC_NULL) return;
    const int64_t first[] = {received_row, 0}, extents[] = {1, columns};
    require(instance.write_region(field, first, extents, row.data(), row.size() * sizeof(float)));
  }

  void exchange_halos() const {
    shift(+1, end_row() - 1, first_row() - 1);
    shift(-1, first_row(), end_row());
  }

  // Gives rank 0 the whole plate.
  std::vector<float> gather() const {
    std::vector<int> starts(ranks), counts(ranks);
    for (int other = 0; other < ranks; ++other) {
      starts[other] = first_row_of(other) * columns;
      counts[other] = first_row_of(other + 1) * columns - starts[other];
    }
    const std::vector<float> own = read(first_row(), end_row() - first_row());
    std::vector<float> plate(rank == 0 ? rows * columns : 0);
    MPI_Gatherv(own.data(), counts[rank], MPI_FLOAT, plate.data(), counts.data(), starts.data(), MPI_FLOAT, 0,
                MPI_COMM_WORLD);
    return plate;
  }
};

// A picture if the name ends in .png, and otherwise the raw floats.
void save(conduction::Instance& instance, const std::vector<float>& plate, const std::string& path) {
  if (path.ends_with(".png")) {
    std::vector<tic::vec<tic::u8, 3>> image(plate.size());
    require(conduction::draw(instance, plate, image));
    require(instance.wait());
    if (!stbi_write_png(path.c_str(), columns, rows, 3, image.data(), 0)) fail("cannot write " + path);
  } else {
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(plate.data()), plate.size() * sizeof(float));
    if (!file.flush()) fail("cannot write " + path);
  }
}

void solve(const char* target, int steps, const char* path) {
  int rank = 0, ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > rows) fail("there are more ranks than rows");

  TicDeviceDesc options{};
  options.target = target;
  options.threads = 1;  // the ranks already fill the cores
  const auto device = value_of(rt::Device::create(options));
  const auto bundle = value_of(conduction::load_bundle());
  auto instance = value_of(conduction::Instance::create(device, bundle));
  const Strip strip{rank, ranks, instance, value_of(bundle.find_field("temperature"))};

  for (int step = 0; step < steps; ++step) {
    require(conduction::heat(instance, strip.first_row(), strip.end_row(), static_cast<float>(step) / steps));
    strip.exchange_halos();
    require(conduction::conduct(instance, strip.first_row(), strip.end_row()));
  }
  const std::vector<float> plate = strip.gather();
  if (rank == 0) save(instance, plate, path);
}

// Gives 0 for anything but a whole number.
int parse_count(const char* text) {
  int count = 0;
  const char* end = text + std::strlen(text);
  return std::from_chars(text, end, count).ptr == end ? count : 0;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const int steps = argc == 4 ? parse_count(argv[2]) : 0;
  if (steps <= 0) fail("usage: heat_mpi TARGET STEPS FILE.png|FILE.raw");
  solve(argv[1], steps, argv[3]);
  MPI_Finalize();
}
