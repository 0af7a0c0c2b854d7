/**
 * Get the current weather for a city. This example makes its figures up.
 * @tool
 * @readOnly
 * @param city City name
 * @param units The temperature scale
 */
export function get_weather(city: string, units: "celsius" | "fahrenheit" = "celsius") {
  const celsius = 24;
  return { city, temp: units === "celsius" ? celsius : Math.round(celsius * 1.8 + 32), units };
}
