#include "app/screen/scheduler.h"
#include "app/unit/crunch.h"
#include "app/unit/envelope.h"
#include "kernels/backend/units.h"
#include "kernels/cpu/cpu_backend.h"
#include "tests/fuzz/targets.h"

namespace spinseek::fuzz {
namespace {

std::string old_sample(const char* ending) { return std::string(OLD_SAMPLE) + ending; }

// A file that today's program wrote, and the pinned one of format 1, each also without its
// envelope.
std::vector<std::string> files_and_contents(FileKind kind, const std::string& written,
                                            const char* old_ending) {
  std::vector<std::string> seeds;
  for (const std::string& file : {written, read_file(old_sample(old_ending), kMaxContentBytes)}) {
    seeds.insert(seeds.end(), {file, unseal(kind, kFormat, file).contents});
  }
  return seeds;
}

Result finish(Checkpoint& progress) {
  PlainScheduler scheduler;
  return compute_result(small_units().front(), *open_cpu_backend(1), scheduler, progress);
}

WorkUnit small_unit() {
  WorkUnit made;
  made.search.harmonics = {1, 2};
  Workload& workload = made.workload;
  for (int j = 0; j < 4; ++j) workload.photons.push_back({to_ticks(10 * j), 5, -5, 9, 30000});
  workload.window = to_ticks(64);
  workload.frequency_step = to_frequency(1.0 / 64);
  workload.log2_cells = kMinLog2Cells;
  workload.log2_bucket_cells = 6;
  workload.list_length = 4;
  Band band;
  band.centre = to_frequency(16);
  band.end_cell = workload.cells();
  band.f1_count = 3;
  made.followed = 2;
  made.faint_photons = {{to_ticks(5), 1, 2, 3, 100}};
  made.search.box = {{{15, 17}, {-1e-9, 0}, {}, {}, {0.1, 0.2}, {0.1, 0.1}, {0, 0}}};
  made.workload.least_pair_weight = 1;
  made.workload.comb = {to_frequency(0.1), SS_QUARTER_TURN, 0};
  Patch patch{.metric = Matrix(1)};
  std::copy(made.search.box.begin() + kA1, made.search.box.end(), patch.box.begin() + kA1);
  patch.metric(0, 0) = 0.01;
  UnitMethod& method = made.method;
  method.tiling.patches = {patch};
  method.bands = {{band, 17, 0.5, 0, 1, {}}};
  method.cascade = {SS_LEVELS_PER_SIGMA,
                    9 * SS_LEVELS_PER_SIGMA,
                    {{to_ticks(64), SS_QUARTER_TURN, 1, 0}, {to_ticks(64), 0, 1, 0}}};
  return make_work_unit(made);
}

}  // namespace

std::vector<std::string> par_seeds() {
  return {
      "PSRJ J0\nRAJ 19:59:36.7 1\nDECJ -0:48:14.4\nPMRA -15\nPMDEC 2\nPX 1\nPOSEPOCH 57205\n"
      "F0 622.122D0\nF1 -6.5e-15\nF2 1e-27\nPEPOCH 55555\nBINARY ELL1\nA1 0.09\nFB0 3e-5\n"
      "FB1 1e-20\nTASC 56572.975\nEPS1 1e-5\nEPS2 -1e-5\nEPS1DOT 1e-5\nM2 0.03\nSINI 0.9\n"
      "ORBWAVE_EPOCH 57001\nORBWAVE_OM 1e-8\nORBWAVEC0 1e-5\nORBWAVES0 0\n"
      "TZRMJD 56000.1\nTZRSITE coe\nTZRFRQ 1400\nDM 29\n",
      "# comment\r\nC comment\r\nELONG 10\r\nELAT -5\r\nPMELONG 3\r\nECL IERS2003\r\nUNITS TCB\r\n"
      "P0 0.059\r\nP1 8.6\r\nPEPOCH 5.2e4\r\nBINARY DD\r\nA1 2.34\r\nPB 0.323\r\nT0 52144.9\r\n"
      "E 0.617\r\nOM 292.5\r\nOMDOT 4.2\r\nGAMMA 0.004\r\nPBDOT -2.4\r\nXDOT 1e-14\r\n"
      "SINI KIN\r\nKIN 47\r\nEPHEM DE200\r\nIFUNC1 5 1",
      "F0\t6.6\nPEPOCH 55308\nEPHVER 5\nBINARY BT\nA1 1\nPB 2\nT0 55000\nECC 0.1\nWAVE_OM 0.0016\n"
      "WAVE1 -1.4 0.5\nWAVE3 1 2\nWXFREQ_0001 2e-4\nWXSIN_0001 1e-4\nWXCOS_0001 0\nGLEP_1 55500\n"
      "GLPH_1 0.1\nGLF0_1 1e-6\nGLF1_1 -1e-14\nGLF0D_1 1e-7\nGLTD_1 20\nTZRMJD 55304.4\nTZRSITE @",
      "F0 9\nPEPOCH 55000\nTIMEEPH IF99\nSIFUNC 1 0\nIFUNC1 55000 1e-3 0\nIFUNC2 56100 2e-3 "
      "0\nSTART 54000\nFINISH 57000\n"
      "TZRMJD 55400\nTZRFRQ 430\nDM 2\nDM1 0.1\nDMEPOCH 54000\nDMX_1 1e-3\nDMXR1_1 55000\nDMXR2_1 "
      "56000\nFD1 1e-5\nEPHEM DE440\n"};
}

const std::vector<WorkUnit>& small_units() {
  static const std::vector<WorkUnit> units{small_unit(), read_work_unit(old_sample(".wu"))};
  return units;
}

std::vector<std::string> work_unit_seeds() {
  return files_and_contents(FileKind::work_unit, format_work_unit(small_units().front()), ".wu");
}

std::vector<std::string> result_seeds() {
  Checkpoint progress{small_units().front().id};
  return files_and_contents(FileKind::result, finish(progress).file, ".result");
}

std::vector<std::string> checkpoint_seeds() {
  Checkpoint progress{small_units().front().id};
  finish(progress);
  return files_and_contents(FileKind::checkpoint, format_checkpoint(progress), ".checkpoint");
}

}  // namespace spinseek::fuzz
