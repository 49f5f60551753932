// MVSim's library as C functions, for with_mvsim.py. It has no window, and never connects to MVSim's server.
#include <mrpt/obs/CObservation2DRangeScan.h>
#include <mvsim/World.h>
#include <mvsim/mvsim_version.h>

#include <cmath>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

struct Driver {
  mvsim::World world;
  std::vector<mvsim::VehicleBase*> robots;
  std::unordered_map<const mvsim::Simulable*, mrpt::obs::CObservation::Ptr> latest;
  int sweeps = 0;
};

// An exception must not reach Python, so its text is returned. Null means success.
template <class Work>
const char* attempt(Work work) {
  static std::string message;
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace

extern "C" {

const char* version() { return MVSIM_VERSION; }

// The world file names its robots 0, 1, 2...
const char* load(Driver** result, const char* path) {
  return attempt([&] {
    auto driver = std::make_unique<Driver>();
    auto& world = driver->world;
    world.headless(true);
    world.getTimeLogger().disable();
    world.load_from_XML_file(path);
    const auto& vehicles = world.getListOfVehicles();
    driver->robots.resize(vehicles.size());
    for (const auto& [name, vehicle] : vehicles) driver->robots.at(std::stoi(name)) = vehicle.get();
    world.registerCallbackOnObservation([self = driver.get()](const auto& robot, const auto& sweep) {
      self->latest[&robot] = sweep;
      self->sweeps++;
    });
    *result = driver.release();
  });
}

void unload(Driver* driver) { delete driver; }

void put(Driver* driver, int index, double x, double y, double heading, double speed, double turn_rate) {
  auto& robot = *driver->robots[index];
  robot.setPose({x, y, 0, heading, 0, 0});
#if MVSIM_MAJOR_VERSION * 100 + MVSIM_MINOR_VERSION >= 102
  robot.setRefVelocityLocal({speed, 0, turn_rate});
#else
  robot.setTwist({speed * std::cos(heading), speed * std::sin(heading), turn_rate});
#endif
  robot.getControllerInterface()->setTwistCommand({speed, 0, turn_rate});
}

const char* run(Driver* driver, double seconds, int* sweeps) {
  return attempt([&] {
    driver->sweeps = 0;
    driver->world.run_simulation(seconds);
    *sweeps = driver->sweeps;
  });
}

void read_poses(Driver* driver, double* poses) {
  for (const auto* robot : driver->robots) {
    const auto pose = robot->getPose();
    for (double value : {pose.x, pose.y, pose.yaw}) *poses++ = value;
  }
}

const char* read_ranges(Driver* driver, double* ranges, int beams) {
  return attempt([&] {
    for (const auto* robot : driver->robots) {
      const auto& sweep = dynamic_cast<const mrpt::obs::CObservation2DRangeScan&>(*driver->latest.at(robot));
      for (int beam = 0; beam < beams; beam++)
        *ranges++ = sweep.getScanRangeValidity(beam) ? sweep.getScanRange(beam) : INFINITY;
    }
  });
}
}
