// A 3D transform over MPI ranks with heFFTe's cuFFT back end. Nothing here names Skipper:
//
//   mpirun -np 4 skfft run ./round_trip
#include <heffte.h>

#include <complex>
#include <cstdio>
#include <vector>

using Complex = std::complex<double>;

// The sum over all ranks of |a - b|^2.
static double squared_distance(const std::vector<Complex> &a, const std::vector<Complex> &b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); i++)
        sum += std::norm(a[i] - b[i]);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

static bool round_trip(int rank, int ranks) {
    heffte::gpu::device_set(rank % heffte::gpu::device_count());
    const heffte::box3d<> world({0, 0, 0}, {63, 63, 63});
    const heffte::box3d<> box =
        heffte::split_world(world, heffte::proc_setup_min_surface(world, ranks))[rank];
    heffte::fft3d<heffte::backend::cufft> fft(box, box, MPI_COMM_WORLD);

    // An impulse at the origin, whose spectrum is 1 everywhere.
    std::vector<Complex> impulse(fft.size_inbox()), ones(fft.size_outbox(), 1);
    if (box.low == world.low)
        impulse[0] = 1;

    auto spectrum = fft.forward(heffte::gpu::transfer::load(impulse));
    auto restored = fft.backward(spectrum, heffte::scale::full);

    double forward_error = squared_distance(heffte::gpu::transfer::unload(spectrum), ones);
    double round_trip_error = squared_distance(heffte::gpu::transfer::unload(restored), impulse);
    if (rank == 0)
        std::printf("squared errors: forward %.1e, round trip %.1e\n", forward_error, round_trip_error);
    return forward_error + round_trip_error < 1e-20;
}

int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    bool right = round_trip(rank, ranks);
    MPI_Finalize();
    return right ? 0 : 1;
}
