// What hosts draw above all windows. It takes no input.

import Clutter from "gi://Clutter";
import Cogl from "gi://Cogl";
import GLib from "gi://GLib";
import St from "gi://St";

export class Overlay {
  constructor(Main) {
    this.Main = Main;
    // The actors of each host.
    this.actors = new Map();
  }

  draw(sprites, host) {
    this.forget(host);
    const actors = sprites.map(actorOf);
    this.actors.set(host, actors);
    actors.forEach((actor) => this.Main.uiGroup.add_child(actor));
  }

  forget(host) {
    this.actors.get(host)?.forEach((actor) => actor.destroy());
    this.actors.delete(host);
  }
}

function actorOf({ area, width, height, pixels }) {
  const content = St.ImageContent.new_with_preferred_size(width, height);
  const image = [new GLib.Bytes(GLib.base64_decode(pixels)), Cogl.PixelFormat.BGRA_8888_PRE, width, height, 4 * width];
  // From Shell 48 on, it takes Cogl's context first.
  if (content.set_bytes.length > image.length) image.unshift(global.stage.context.get_backend().get_cogl_context());
  content.set_bytes(...image);
  return new Clutter.Actor({ ...area, content, reactive: false });
}
