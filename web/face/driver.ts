import type { Phase } from '../../src/protocol/events.ts';
import type { Shape } from '../../src/protocol/shapes.ts';
import { articulate, blendVisemes, faded, loudnessNow } from './lips.ts';
import { type Mouth, mix, mouthFrom, type Pose, smooth, type VisemeMix } from './pose.ts';

type Expression = Omit<Pose, 'mouth' | 'visemes' | 'shapes' | 'calm' | 'blink' | 'breath'> &
  Pick<Mouth, 'smile' | 'press'>;

// biome-ignore format: a table reads better
const EXPRESSIONS: Record<Phase, Expression> = {
  idle:      { smile: 0.8,  press: 0,   squint: 0.55, browLeft: 0,   browRight: 0,   gazeX: 0,   gazeY: 0,    yaw: 0,    pitch: 0,    roll: -2.5 },
  listening: { smile: 0.65, press: 0,   squint: 0.55, browLeft: 0.4, browRight: 0.4, gazeX: 0,   gazeY: 0,    yaw: 0,    pitch: 0.25, roll: -5 },
  thinking:  { smile: 0.3,  press: 0.2, squint: 0.3,  browLeft: 0.1, browRight: 0.7, gazeX: 0.8, gazeY: -0.7, yaw: 0.35, pitch: -0.3, roll: 2 },
  speaking:  { smile: 0.4,  press: 0,   squint: 0.7,  browLeft: 0.2, browRight: 0.2, gazeX: 0,   gazeY: 0,    yaw: 0,    pitch: 0,    roll: -1.5 },
  asking:    { smile: 0.55, press: 0,   squint: 0.45, browLeft: 0.5, browRight: 0.6, gazeX: 0,   gazeY: 0,    yaw: 0,    pitch: 0.1,  roll: -4 },
};

// All times are in seconds.
const BLINK_SHUT = 0.07;
const BLINK_OPEN = 0.13;
const GLANCE = 1.3;
const BREATH = 4.4;
/** The eyes stay on the person this long into thinking, so that a quick answer brings no flicker. */
const LOOK_AWAY_AFTER = 0.35;
/** How long the face counts as moving after its expression changes. */
const SETTLING = 0.6;

export interface Moment {
  phase: Phase;
  shapes: Shape[];
  /** Reduced motion: only the lips, the eyelids and the expression move. */
  calm: boolean;
}

/** Brings a face to life: turns what the conversation is doing into poses. It knows nothing of drawing. */
export class Driver {
  readonly #random: () => number;
  readonly #face = { ...EXPRESSIONS.idle };
  #mouth = mouthFrom((feature) => (feature === 'smile' ? EXPRESSIONS.idle.smile : 0));
  #visemes: VisemeMix = {};
  #time = 0;
  #phase: Phase = 'idle';
  #phaseSince = -Infinity;
  #blinkAt = 1.5;
  #glance = { x: 0, y: 0, until: -Infinity };
  #wander = { x: 0, y: 0, until: 0 };
  /** From 0 to 1: how much the voice, and not the expression, shapes the mouth. */
  #talking = 0;
  /** The voice's loudness over a syllable and over a phrase. Where the first leads there is a stress. */
  #syllable = 0;
  #phrase = 0;

  constructor(random = Math.random) {
    this.#random = random;
  }

  /** Looks briefly in a direction, each part of it from -1 to 1. */
  glance(x: number, y: number): void {
    this.#glance = { x, y, until: this.#time + GLANCE };
  }

  /** Whether anything moves faster than breathing does, now or in a moment. */
  get lively(): boolean {
    const settled = Math.max(this.#phaseSince + LOOK_AWAY_AFTER, this.#glance.until) + SETTLING;
    return this.#talking > 0.02 || this.#time < settled || this.#time > this.#blinkAt - 0.2;
  }

  /** The pose `elapsed` seconds after the last. */
  advance(elapsed: number, { phase, shapes, calm }: Moment): Pose {
    const time = (this.#time += elapsed);
    const ease = (from: number, to: number, lag: number) => mix(from, to, 1 - Math.exp(-elapsed / lag));
    const voiced = shapes.length > 0;
    const loudness = loudnessNow(shapes);
    this.#talking = ease(this.#talking, voiced ? 1 : 0, voiced ? 0.08 : 0.2);
    this.#syllable = ease(this.#syllable, loudness, 0.12);
    this.#phrase = ease(this.#phrase, loudness, 0.7);

    const face = this.#face;
    const goal = this.#goal(voiced ? 'speaking' : phase, calm);
    // The eyes get there first and the head follows.
    for (const key of ['gazeX', 'gazeY'] as const) face[key] = ease(face[key], goal[key], 0.045);
    for (const key of ['yaw', 'pitch', 'roll'] as const) face[key] = ease(face[key], goal[key], 0.28);
    for (const key of ['smile', 'press', 'squint', 'browLeft', 'browRight'] as const) {
      face[key] = ease(face[key], goal[key], 0.16);
    }

    // Spoken shapes are blended already, and easing them again would put the lips behind the sound.
    const spoken = articulate(shapes);
    this.#mouth = mouthFrom((feature) => {
      if (feature === 'smile')
        return mix(face.smile, spoken.smile + 0.15 * (1 - spoken.round), this.#talking);
      return voiced
        ? spoken[feature]
        : ease(this.#mouth[feature], feature === 'press' ? face.press : 0, 0.05);
    });
    this.#visemes = voiced ? blendVisemes(shapes) : faded(this.#visemes, ease(1, 0, 0.05));

    const motion = calm ? 0 : 1;
    const stress = motion * (this.#syllable - this.#phrase);
    const sway = (period: number) =>
      motion * (1 + this.#talking) * (wave(time, period) + 0.5 * wave(time, period * 0.43));
    const nod =
      phase === 'listening' ? motion * 0.22 * Math.max(0, wave(time - this.#phaseSince, 2.2)) ** 2 : 0;
    return {
      mouth: this.#mouth,
      visemes: this.#visemes,
      shapes,
      calm,
      blink: this.#blink(),
      squint: face.squint,
      breath: motion * (0.5 + 0.5 * wave(time, BREATH)),
      browLeft: face.browLeft + 0.7 * Math.max(0, stress),
      browRight: face.browRight + 0.7 * Math.max(0, stress),
      gazeX: face.gazeX,
      gazeY: face.gazeY,
      yaw: face.yaw + 0.09 * sway(8.3),
      pitch: face.pitch + 0.05 * sway(6.1) + 0.6 * stress + nod,
      roll: face.roll + 0.45 * sway(10.7),
    };
  }

  #goal(phase: Phase, calm: boolean): Expression {
    const time = this.#time;
    if (phase !== this.#phase) {
      this.#phase = phase;
      this.#phaseSince = time;
    }
    const justAsked = phase === 'thinking' && time - this.#phaseSince < LOOK_AWAY_AFTER;
    const expression = EXPRESSIONS[justAsked ? 'listening' : phase];
    if (calm) return { ...expression, yaw: 0, pitch: 0, roll: EXPRESSIONS.idle.roll };
    if (time < this.#glance.until) {
      const { x, y } = this.#glance;
      return { ...expression, gazeX: x, gazeY: y, yaw: 0.7 * x, pitch: 0.6 * y };
    }
    // Eyes that never shift look glassy.
    if (time > this.#wander.until) {
      const until = time + this.#between(1, 3.5);
      this.#wander = { x: this.#between(-0.12, 0.12), y: this.#between(-0.1, 0.06), until };
    }
    return {
      ...expression,
      gazeX: expression.gazeX + this.#wander.x,
      gazeY: expression.gazeY + this.#wander.y,
    };
  }

  #blink(): number {
    const since = this.#time - this.#blinkAt;
    if (since > BLINK_SHUT + BLINK_OPEN) this.#blinkAt = this.#time + this.#between(2, 6);
    return smooth(since < BLINK_SHUT ? since / BLINK_SHUT : 1 - (since - BLINK_SHUT) / BLINK_OPEN);
  }

  #between(least: number, most: number): number {
    return mix(least, most, this.#random());
  }
}

const wave = (time: number, period: number) => Math.sin((2 * Math.PI * time) / period);
