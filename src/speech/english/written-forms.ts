/** How English abbreviations and signs are said. In a name, `|` stands where the plural adds an s. */

function table(entries: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(Object.entries(entries));
}

// biome-ignore format: a table
export const CURRENCIES = table({
  $: 'dollar|', US$: 'US dollar|', USD: 'dollar|', '€': 'euro|', EUR: 'euro|', '£': 'pound|', GBP: 'pound|',
  '¥': 'yen', JPY: 'yen', '₹': 'rupee|', INR: 'rupee|', Rs: 'rupee|', 'Rs.': 'rupee|', CHF: 'Swiss franc|',
  CAD: 'Canadian dollar|', C$: 'Canadian dollar|', CA$: 'Canadian dollar|', AUD: 'Australian dollar|',
  A$: 'Australian dollar|', AU$: 'Australian dollar|', NZD: 'New Zealand dollar|', NZ$: 'New Zealand dollar|',
  HKD: 'Hong Kong dollar|', HK$: 'Hong Kong dollar|', SGD: 'Singapore dollar|', S$: 'Singapore dollar|',
  MXN: 'Mexican peso|', MX$: 'Mexican peso|', BRL: 'Brazilian reais', R$: 'Brazilian reais', CNY: 'yuan', RMB: 'yuan',
  '₩': 'won', KRW: 'won', '₽': 'ruble|', '₺': 'lira', '₪': 'shekel|', '₦': 'naira', '₱': 'peso|', '฿': 'baht',
  '₫': 'dong', '₴': 'hryvnia|', '₿': 'bitcoin', zł: 'zloty', PLN: 'zloty', SEK: 'Swedish kronor',
  NOK: 'Norwegian kroner', DKK: 'Danish kroner', ZAR: 'rand', AED: 'dirham|',
});

// biome-ignore format: a table
export const SCALES = table({
  k: 'thousand', K: 'thousand', m: 'million', M: 'million', mn: 'million', B: 'billion', bn: 'billion',
  T: 'trillion',
});

// biome-ignore format: a table
export const UNITS = table({
  '%': 'percent', '‰': 'per thousand', '¢': 'cent|', '°': 'degree|', '°C': 'degree| Celsius', '°F': 'degree| Fahrenheit',
  '° C': 'degree| Celsius', '° F': 'degree| Fahrenheit', '℃': 'degree| Celsius', '℉': 'degree| Fahrenheit',
  ºC: 'degree| Celsius', ºF: 'degree| Fahrenheit', '★': 'star|',
  nm: 'nanometer|', µm: 'micrometer|', μm: 'micrometer|', mm: 'millimeter|', cm: 'centimeter|', m: 'meter|',
  km: 'kilometer|', ft: 'feet', yd: 'yard|', yds: 'yard|', mi: 'mile|', '″': 'inches', '′': 'feet',
  'cm²': 'square centimeter|', 'm²': 'square meter|', m2: 'square meter|', sqm: 'square meter|', 'sq m': 'square meter|',
  'km²': 'square kilometer|', 'sq ft': 'square feet', 'sq. ft': 'square feet', sqft: 'square feet', 'ft²': 'square feet',
  'cm³': 'cubic centimeter|', 'm³': 'cubic meter|', ha: 'hectare|',
  ng: 'nanogram|', µg: 'microgram|', μg: 'microgram|', ug: 'microgram|', mcg: 'microgram|', mg: 'milligram|',
  g: 'gram|', kg: 'kilogram|', kgs: 'kilogram|', oz: 'ounce|', lb: 'pound|', lbs: 'pound|',
  µl: 'microliter|', μl: 'microliter|', µL: 'microliter|', μL: 'microliter|', ml: 'milliliter|', mL: 'milliliter|',
  cl: 'centiliter|', dl: 'deciliter|', dL: 'deciliter|', l: 'liter|', L: 'liter|', 'fl oz': 'fluid ounce|',
  'fl. oz': 'fluid ounce|', qt: 'quart|', gal: 'gallon|', tsp: 'teaspoon|', tbsp: 'tablespoon|', Tbsp: 'tablespoon|',
  doz: 'dozen', bd: 'bedroom|', ba: 'bath|', pcs: 'piece|', pts: 'point|', IU: 'international unit|', mmol: 'millimole|',
  mmHg: 'millimeter| of mercury', bpm: 'beat| per minute', rpm: 'revolution| per minute', psi: 'pound| per square inch',
  hPa: 'hectopascal|', kPa: 'kilopascal|', ppm: 'part| per million', mpg: 'mile| per gallon',
  mph: 'mile| per hour', 'km/h': 'kilometer| per hour', kph: 'kilometer| per hour', 'm/s': 'meter| per second',
  ns: 'nanosecond|', µs: 'microsecond|', μs: 'microsecond|', ms: 'millisecond|', s: 'second|', sec: 'second|',
  secs: 'second|', min: 'minute|', mins: 'minute|', h: 'hour|', hr: 'hour|', hrs: 'hour|', wk: 'week|', wks: 'week|',
  mo: 'month|', mos: 'month|', yr: 'year|', yrs: 'year|',
  kB: 'kilobyte|', KB: 'kilobyte|', MB: 'megabyte|', GB: 'gigabyte|', TB: 'terabyte|', KiB: 'kibibyte|',
  MiB: 'mebibyte|', GiB: 'gibibyte|', kbps: 'kilobit| per second', Mbps: 'megabit| per second',
  Gbps: 'gigabit| per second', px: 'pixel|', fps: 'frame| per second',
  Hz: 'hertz', kHz: 'kilohertz', MHz: 'megahertz', GHz: 'gigahertz', dB: 'decibel|',
  V: 'volt|', kV: 'kilovolt|', mA: 'milliamp|', mAh: 'milliamp hour|', Ω: 'ohm|', kΩ: 'kilo ohm|', W: 'watt|',
  kW: 'kilowatt|', MW: 'megawatt|', Wh: 'watt hour|', kWh: 'kilowatt hour|', hp: 'horsepower', kJ: 'kilojoule|',
  cal: 'calorie|', kcal: 'kilocalorie|', x: 'times',
});

/** Units that are written out, which a fraction or a slash may come before. */
export const MEASURES =
  `cup teaspoon tablespoon pint quart gallon liter litre pound ounce kilo gram stick mile inch acre
  tablet dose minute hour day night week month year person adult child guest head user seat room unit item visit
  session`.split(/\s+/);

// biome-ignore format: a table
export const MONTHS = [
  'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November',
  'December',
];

// biome-ignore format: a table
export const WEEKDAYS = table({
  Mon: 'Monday', Tue: 'Tuesday', Tues: 'Tuesday', Wed: 'Wednesday', Weds: 'Wednesday', Thu: 'Thursday',
  Thur: 'Thursday', Thurs: 'Thursday', Fri: 'Friday', Sat: 'Saturday', Sun: 'Sunday',
});

/** These come before a name, so their dot never ends a sentence. */
// biome-ignore format: a table
export const TITLES = table({
  Mr: 'mister', Mrs: 'missus', Ms: 'miz', Mx: 'mix', Dr: 'doctor', Drs: 'doctors', Prof: 'professor', St: 'saint',
  Mt: 'mount', Ft: 'fort', Capt: 'captain', Rev: 'reverend', Revd: 'reverend', Fr: 'father', 'Sr.': 'sister', Sgt: 'sergeant',
  Lt: 'lieutenant', Cllr: 'councillor', Supt: 'superintendent', 'Col.': 'colonel', 'Gen.': 'general',
  'Gov.': 'governor', 'Sen.': 'senator', 'Rep.': 'representative', 'Hon.': 'honorable', 'Pres.': 'president',
  'Assoc.': 'associate', 'Asst.': 'assistant',
});

/** These come after the name of a street. */
// biome-ignore format: a table
export const STREETS = table({
  St: 'street', Dr: 'drive', Ave: 'avenue', Av: 'avenue', Rd: 'road', Blvd: 'boulevard', Ln: 'lane', Ct: 'court',
  Pl: 'place', Sq: 'square', Pkwy: 'parkway', Hwy: 'highway', Ter: 'terrace', Cres: 'crescent', Cir: 'circle',
  Gdns: 'gardens', Cl: 'close',
});

// biome-ignore format: a table
export const DIRECTIONS = table({
  N: 'north', S: 'south', E: 'east', W: 'west', NE: 'northeast', NW: 'northwest', SE: 'southeast', SW: 'southwest',
});

/** These are abbreviations only before a number. The keys are in lower case. */
// biome-ignore format: a table
export const LABELS = table({
  'no.': 'number', 'nos.': 'numbers', 'p.': 'page', 'pp.': 'pages', pp: 'pages', 'pg.': 'page', 'ch.': 'chapter',
  ch: 'chapter', 'chap.': 'chapter', 'vol.': 'volume', vol: 'volume', 'fig.': 'figure', 'sec.': 'section',
  'para.': 'paragraph', 'art.': 'article', 'ext.': 'extension', ext: 'extension', 'apt.': 'apartment', apt: 'apartment',
  'ste.': 'suite', ste: 'suite', 'rm.': 'room', rm: 'room', 'fl.': 'floor', 'rte.': 'route', 'rt.': 'route', 'hwy.': 'highway',
  hwy: 'highway', 'est.': 'established', 'c.': 'circa', 'ca.': 'circa', 'min.': 'minimum', 'max.': 'maximum',
  'ref.': 'reference', ref: 'reference', 'ver.': 'version',
});

/** A key with its dot never ends a sentence. The others may have a dot. */
// biome-ignore format: a table
export const ABBREVIATIONS = table({
  'e.g.': 'for example', 'E.g.': 'for example', 'i.e.': 'that is', 'vs.': 'versus', vs: 'versus', 'cf.': 'compare',
  'approx.': 'approximately', 'Approx.': 'approximately', approx: 'approximately', 'incl.': 'including',
  incl: 'including', 'excl.': 'excluding', excl: 'excluding', etc: 'et cetera', dept: 'department', Dept: 'department',
  Inc: 'incorporated', Ltd: 'limited', Corp: 'corporation', 'Co.': 'company', Bros: 'brothers', Jr: 'junior',
  Sr: 'senior', Esq: 'esquire', PhD: 'p. h. d.', BSc: 'b. s. c.', MSc: 'm. s. c.', 'Ph.D': 'p. h. d.', Bldg: 'building',
  bldg: 'building', 'Tel.': 'telephone', 'tel.': 'telephone', appt: 'appointment', Appt: 'appointment',
  acct: 'account', Acct: 'account', qty: 'quantity', Qty: 'quantity', Attn: 'attention', misc: 'miscellaneous',
  'w/o': 'without', 'w/': 'with', 'c/o': 'care of', 'and/or': 'and or', 'N/A': 'not applicable', 'n/a': 'not applicable',
  'A/C': 'a. c.', '24/7': 'twenty four seven', '50/50': 'fifty fifty', 'C#': 'C sharp', OK: 'okay', Rx: 'prescription',
  'P.O.': 'p. o.', 'T&Cs': "t. and c.'s", 'Ts&Cs': "t.'s and c.'s", iOS: 'i. o. s.',
});

/** The parts of addresses and file names that are not said as they are spelt. */
// biome-ignore format: a table
export const ADDRESS_PARTS = table({
  www: 'w. w. w.', http: 'h. t. t. p.', https: 'h. t. t. p. s.', edu: 'e. d. u.', nhs: 'n. h. s.', pdf: 'p. d. f.',
  txt: 't. x. t.', docx: 'doc x.', jpg: 'jay peg', jpeg: 'jay peg', exe: 'e. x. e.', usr: 'u. s. r.', api: 'a. p. i.',
  faq: 'f. a. q.', etc: 'e. t. c.', gmail: 'g. mail', co: 'co', me: 'me', ly: 'lee',
  '.': 'dot', '-': 'dash', ':': 'colon', '?': 'question mark', '~': 'tilde', '#': 'hash', '*': 'star',
});

// biome-ignore format: a table
export const SIGNS = table({
  '&': 'and', '+': 'plus', '=': 'equals', '@': 'at', '×': 'times', '*': 'star', '÷': 'divided by', '−': 'minus',
  '±': 'plus or minus', '≈': 'about', '~': 'about', '<': 'less than', '>': 'more than', '≤': 'at most', '<=': 'at most',
  '≥': 'at least', '>=': 'at least', '≠': 'is not', '!=': 'is not', '→': 'to', '->': 'to', '=>': 'gives', '⇒': 'gives',
  '←': 'left arrow', '↑': 'up', '↓': 'down', '%': 'percent', '°': 'degrees', '²': 'squared', '³': 'cubed',
  '©': 'copyright', '®': 'registered trademark', '™': 'trademark', '/': 'slash', '\\': 'backslash', _: 'underscore',
  '|': 'bar', '^': 'caret', '§': 'section', '§§': 'sections', '¶': 'paragraph', '†': 'dagger', '‡': 'double dagger',
  '№': 'number', '√': 'the square root of', '∞': 'infinity', '∑': 'the sum of', '✓': 'check mark', '✗': 'cross',
  '★': 'star', '☆': 'empty star', '☒': 'checked', '☐': 'unchecked', '♯': 'sharp', '♭': 'flat', '⌘': 'command',
  '¢': 'cents', '′': 'prime', '″': 'double prime',
});

/** Standing alone, or in a unit. Greek words are read as words. */
// biome-ignore format: a table
export const GREEK_LETTERS = table({
  α: 'alpha', β: 'beta', γ: 'gamma', δ: 'delta', Δ: 'delta', ε: 'epsilon', θ: 'theta', λ: 'lambda', µ: 'micro',
  μ: 'micro', π: 'pi', ρ: 'rho', σ: 'sigma', Σ: 'sigma', τ: 'tau', φ: 'phi', χ: 'chi', ω: 'omega', Ω: 'omega',
});

/** Short words that are written in capitals for emphasis more often than as initials. */
export const SHOUTED_WORDS = new Set(
  'ALL AND ANY ARE BIG BUT CAN DO END FOR IS NEW NO NOT NOW OF OFF ON ONE OR OUT THE TO TOP WOW YES YOU PIN RAM SIM ZIP'.split(
    ' ',
  ),
);

/** A sentence that has one of these may give its value many words later: "Your code for the gate is 4821". */
export const IDENTIFIER = `(?:(?:pass|post|zip|bar)?code|pin|otp|password|reference|ref|id|extension|ext|zip|iban|isbn|sku|cvv|ssid|number(?! of)|digits|combination)s?`;
export const NAMES_IDENTIFIER = new RegExp(String.raw`\b${IDENTIFIER}\b`, 'i');
