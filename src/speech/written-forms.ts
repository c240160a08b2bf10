/** How English abbreviations and signs are said. In a name, `|` stands where the plural adds an s. */

function table(entries: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(entries));
}

// biome-ignore format: a table
export const CURRENCIES = table({
  $: 'dollar|', US$: 'dollar|', USD: 'dollar|', '€': 'euro|', EUR: 'euro|', '£': 'pound|', GBP: 'pound|',
  '¥': 'yen', JPY: 'yen', '₹': 'rupee|', INR: 'rupee|', CHF: 'Swiss franc|', CAD: 'Canadian dollar|',
  AUD: 'Australian dollar|',
});

// biome-ignore format: a table
export const SCALES = table({
  k: 'thousand', K: 'thousand', m: 'million', M: 'million', mn: 'million', B: 'billion', bn: 'billion',
  T: 'trillion',
});

// biome-ignore format: a table
export const UNITS = table({
  '%': 'percent', '¢': 'cent|', '°': 'degree|', '°C': 'degree| Celsius', '°F': 'degree| Fahrenheit',
  mm: 'millimeter|', cm: 'centimeter|', m: 'meter|', km: 'kilometer|', ft: 'feet', yd: 'yard|', mi: 'mile|',
  'm²': 'square meter|', 'km²': 'square kilometer|', 'sq ft': 'square feet', 'm³': 'cubic meter|',
  mg: 'milligram|', g: 'gram|', kg: 'kilogram|', oz: 'ounce|', lb: 'pound|', lbs: 'pound|',
  ml: 'milliliter|', mL: 'milliliter|', L: 'liter|', tsp: 'teaspoon|', tbsp: 'tablespoon|',
  mph: 'mile| per hour', 'km/h': 'kilometer| per hour', kph: 'kilometer| per hour', 'm/s': 'meter| per second',
  ms: 'millisecond|', s: 'second|', sec: 'second|', secs: 'second|', min: 'minute|', mins: 'minute|',
  h: 'hour|', hr: 'hour|', hrs: 'hour|', yr: 'year|', yrs: 'year|',
  kB: 'kilobyte|', KB: 'kilobyte|', MB: 'megabyte|', GB: 'gigabyte|', TB: 'terabyte|',
  Mbps: 'megabit| per second', Gbps: 'gigabit| per second', px: 'pixel|', fps: 'frame| per second',
  Hz: 'hertz', kHz: 'kilohertz', MHz: 'megahertz', GHz: 'gigahertz', dB: 'decibel|',
  V: 'volt|', W: 'watt|', kW: 'kilowatt|', MW: 'megawatt|', kWh: 'kilowatt hour|', kcal: 'kilocalorie|',
  x: 'times',
});

/** What may follow a slash that means "per". */
// biome-ignore format: a table
export const PERIODS = table({
  h: 'hour', hr: 'hour', hour: 'hour', day: 'day', night: 'night', wk: 'week', week: 'week', mo: 'month',
  month: 'month', yr: 'year', year: 'year', s: 'second', min: 'minute', kg: 'kilogram', lb: 'pound',
  person: 'person', user: 'user', unit: 'unit',
});

// biome-ignore format: a table
export const MONTHS = [
  'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November',
  'December',
];

/** These come before a name, so their dot never ends a sentence. */
// biome-ignore format: a table
export const TITLES = table({
  Mr: 'mister', Mrs: 'missus', Ms: 'miz', Dr: 'doctor', Prof: 'professor', St: 'saint', Mt: 'mount',
  Capt: 'captain', Rev: 'reverend', Sgt: 'sergeant', Lt: 'lieutenant',
});

// biome-ignore format: a table
export const ABBREVIATIONS = table({
  'e.g.': 'for example', 'i.e.': 'that is', 'etc.': 'et cetera', etc: 'et cetera', 'vs.': 'versus', vs: 'versus',
  'approx.': 'approximately', 'dept.': 'department', 'Dept.': 'department', 'Inc.': 'incorporated',
  'Ltd.': 'limited', Ltd: 'limited', 'Corp.': 'corporation', 'Jr.': 'junior', 'Sr.': 'senior', 'St.': 'street',
  St: 'street', 'Dr.': 'drive', 'Ave.': 'avenue', Ave: 'avenue', 'Rd.': 'road', Rd: 'road', 'Blvd.': 'boulevard',
  'Mon.': 'Monday', 'Tue.': 'Tuesday', 'Tues.': 'Tuesday', 'Wed.': 'Wednesday', 'Thu.': 'Thursday',
  'Thurs.': 'Thursday', 'Fri.': 'Friday', 'w/o': 'without', 'N/A': 'not applicable', 'n/a': 'not applicable',
  '24/7': 'twenty four seven', 'C#': 'C sharp', OK: 'okay',
});

// biome-ignore format: a table
export const SIGNS = table({
  '&': 'and', '+': 'plus', '=': 'equals', '@': 'at', '×': 'times', '*': 'times', '÷': 'divided by', '−': 'minus',
  '±': 'plus or minus', '≈': 'about', '~': 'about', '<': 'less than', '>': 'more than', '≤': 'at most',
  '≥': 'at least', '→': 'to', '%': 'percent', '°': 'degrees', '²': 'squared', '³': 'cubed', '½': 'one half',
  '¼': 'one quarter', '¾': 'three quarters', '©': 'copyright', π: 'pi',
});

/** Short words that are written in capitals for emphasis more often than as initials. */
export const SHOUTED_WORDS = new Set(
  'ALL AND ANY ARE BIG BUT CAN DO END FOR IS NEW NO NOT NOW OF OFF ON ONE OR OUT THE TO TOP WOW YES YOU PIN RAM ZIP'.split(
    ' ',
  ),
);
