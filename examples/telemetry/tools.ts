// A plant with four simulated sensors, whose data is for programs and so travels as B-FAST.

import type { Int } from "nbmcp";

const SENSORS = ["boiler", "chiller", "pump", "turbine"] as const;
const SHIFT_START = Date.parse("2026-03-01T06:00:00Z");
const SAMPLE_RATE_HZ = 1000;

type Sensor = (typeof SENSORS)[number];

interface Reading {
  sensor: Sensor;
  at: Date;
  celsius: number;
  alarm: boolean;
}

function readingAt(second: number, sensor: Sensor): Reading {
  const celsius = 40 + 10 * SENSORS.indexOf(sensor) + Math.round(80 * Math.sin(second / 300)) / 10;
  return { sensor, at: new Date(SHIFT_START + second * 1000), celsius, alarm: celsius > 75 };
}

function vibration(sensor: Sensor, from: number, length: number): Float64Array {
  const hertz = 49.7 * (SENSORS.indexOf(sensor) + 1);
  return Float64Array.from({ length }, (_, i) => Math.sin((2 * Math.PI * hertz * (from + i)) / SAMPLE_RATE_HZ));
}

/**
 * Every sensor's temperature, once a second from the start of the shift.
 * @tool
 * @readOnly
 * @bfast
 */
export function readings(/** @minimum 1 @maximum 28800 */ seconds: Int): Reading[] {
  return Array.from({ length: seconds }, (_, second) => SENSORS.map((sensor) => readingAt(second, sensor))).flat();
}

/**
 * Ten seconds of a sensor's vibration.
 * @resource telemetry://waveform/{sensor}
 * @bfast raw
 */
export function waveform(sensor: Sensor) {
  return { sampleRateHz: SAMPLE_RATE_HZ, samples: vibration(sensor, 0, 10 * SAMPLE_RATE_HZ) };
}

/**
 * Replays a sensor's vibration, one second to a chunk.
 * @tool
 * @readOnly
 * @bfast raw
 */
export function* replay(sensor: Sensor, /** @minimum 1 @maximum 28800 */ seconds: Int) {
  for (let second = 0; second < seconds; second++) {
    yield { second, samples: vibration(sensor, second * SAMPLE_RATE_HZ, SAMPLE_RATE_HZ) };
  }
}
