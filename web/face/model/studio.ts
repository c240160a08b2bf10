import {
  Color,
  DirectionalLight,
  HemisphereLight,
  Light,
  type Material,
  MeshLambertMaterial,
  MeshStandardMaterial,
  NeutralToneMapping,
  NoToneMapping,
  type Object3D,
  PMREMGenerator,
  Scene,
  type WebGLRenderer,
} from 'three';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { meshesOf } from './puppet.ts';

/** Key, fill and rim: colour, intensity and direction. */
const LAMPS = [
  ['#fff4ea', 1.6, [-0.7, 0.7, 1.5]],
  ['#e6eeff', 0.6, [1.2, 0, 1]],
  ['#ffffff', 1.1, [1, 0.9, -1.2]],
] as const;
const CARTOON_LAMP = ['#ffffff', 0.95 * Math.PI, [-0.3, 0.4, 1.5]] as const;
/** The soft light from all around, when there is no room to give it. */
const SKY = 1.8;

/** A portrait's lighting around a model. */
export class Studio {
  readonly scene = new Scene();
  readonly #sky = new HemisphereLight('#ffffff', '#d8d2cc', SKY);
  readonly #renderer: WebGLRenderer;

  constructor(renderer: WebGLRenderer, model: Object3D) {
    this.#renderer = renderer;
    model.traverse((node) => {
      // The bounds that a file states are those of a pose that we have changed.
      node.frustumCulled = false;
      if (node instanceof Light) node.visible = false;
    });
    // Cartoon materials are painted to look right under one white lamp.
    const isCartoon = materialsOf(model).some((material) => 'isMToonMaterial' in material);
    renderer.toneMapping = isCartoon ? NoToneMapping : NeutralToneMapping;
    this.#sky.visible = !isCartoon;
    this.scene.add(model, this.#sky);
    for (const [colour, intensity, [x, y, z]] of isCartoon ? [CARTOON_LAMP] : LAMPS) {
      const lamp = new DirectionalLight(colour, intensity);
      lamp.position.set(x, y, z);
      this.scene.add(lamp);
    }
  }

  /** Gives the colour to a material named Shirt. */
  dress(colour: string): void {
    for (const material of materialsOf(this.scene).filter(({ name }) => /^shirt$/i.test(name))) {
      if ('color' in material && material.color instanceof Color) material.color.set(colour);
    }
  }

  /** Lights the model with a room that its skin and eyes reflect. */
  reflect(): void {
    if (!this.#sky.visible) return;
    const generator = new PMREMGenerator(this.#renderer);
    this.scene.environment = generator.fromScene(new RoomEnvironment(), 0.04).texture;
    this.scene.environmentIntensity = 0.5;
    this.#sky.intensity = 0;
    generator.dispose();
  }

  /** Gives up reflections and highlights. */
  flatten(): void {
    this.scene.environment = null;
    // This tone mapping takes out a sheen, and darkens a face that has none.
    this.#renderer.toneMapping = NoToneMapping;
    this.#sky.intensity = SKY;
    for (const mesh of meshesOf(this.scene)) {
      if (!(mesh.material instanceof MeshStandardMaterial)) continue;
      const { color, map, emissive, emissiveMap, side, transparent, opacity } = mesh.material;
      const { alphaTest, depthWrite, vertexColors, flatShading } = mesh.material;
      const look = { color, map, emissive, emissiveMap, vertexColors, flatShading };
      mesh.material = new MeshLambertMaterial({ ...look, side, transparent, opacity, alphaTest, depthWrite });
    }
  }
}

function materialsOf(root: Object3D): Material[] {
  return meshesOf(root).flatMap(({ material }) => material);
}
