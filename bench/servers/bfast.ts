// The same values as JSON, as B-FAST and as uncompressed B-FAST. Each is made once, so that only its travel is timed.

import { seededRandom } from "../lib/random.js";

interface Customer {
  id: number;
  name: string;
  email: string;
  city: string;
  plan: "free" | "team" | "business";
  balance: number;
  active: boolean;
  lastSeen: number;
}

const FIRST_NAMES = [
  "Ana",
  "Bilal",
  "Chen",
  "Dara",
  "Emil",
  "Fatima",
  "Goran",
  "Hana",
  "Ines",
  "Jonas",
  "Kofi",
  "Lena",
];
const LAST_NAMES = [
  "Silva",
  "Khan",
  "Wang",
  "Murphy",
  "Novak",
  "Haddad",
  "Jensen",
  "Sato",
  "Garcia",
  "Weber",
  "Mensah",
];
const CITIES = ["Lisbon", "Karachi", "Shenzhen", "Dublin", "Prague", "Amman", "Aarhus", "Osaka", "Bogota", "Accra"];

const random: () => number = seededRandom(1);
const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random() * items.length)] as Item;

const floats = Float64Array.from({ length: 100_000 }, () => random() + random() / 2 ** 32 - 0.5);

const rows = Array.from({ length: 10_000 }, (_, id): Customer => {
  const [first, last] = [pick(FIRST_NAMES), pick(LAST_NAMES)];
  return {
    id,
    name: `${first} ${last}`,
    email: `${first}.${last}${Math.floor(random() * 1000)}@example.com`.toLowerCase(),
    city: pick(CITIES),
    plan: pick(["free", "team", "business"] as const),
    balance: Math.round(random() * 500_000) / 100,
    active: random() < 0.8,
    lastSeen: 1_760_000_000 + Math.floor(random() * 30_000_000),
  };
});

const record = { city: "Lisbon", temp: 24, units: "celsius" };

const words = Array.from({ length: 5000 }, () => Math.floor(random() ** 3 * 36 ** 6).toString(36));
const text = Array.from({ length: 30_000 }, () => pick(words)).join(" ");

/** @tool */
export const floats_json = () => floats;
/** @tool @bfast */
export const floats_bfast = () => floats;
/** @tool @bfast raw */
export const floats_raw = () => floats;

/** @tool */
export const rows_json = () => rows;
/** @tool @bfast */
export const rows_bfast = () => rows;
/** @tool @bfast raw */
export const rows_raw = () => rows;

/** @tool */
export const record_json = () => record;
/** @tool @bfast */
export const record_bfast = () => record;
/** @tool @bfast raw */
export const record_raw = () => record;

/** @tool */
export const text_json = () => text;
/** @tool @bfast */
export const text_bfast = () => text;
/** @tool @bfast raw */
export const text_raw = () => text;
