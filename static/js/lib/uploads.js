// The script behind generation/upload.html: an uploaded image beside what was read from it.

import { Cropper, WHOLE } from "./cropper.js";
import { byId } from "./dom.js";
import { newKey, postJSON } from "./http.js";
import { showInk } from "./player.js";

// Within these a file goes as it is, and so is read just as the commands read it.
const MOST_PIXELS = 25e6;
const MOST_BYTES = 30e6;
const REDUCED_SIDE = 3072; // px

export class Uploads {
  #image = null;
  #ink = ""; // "dark" or "light", once the visitor has said which
  #shown = null;
  #turn = 0;

  /**
   * `onread` gets the server's answer once a reading is accepted, and `onheld` is called for one
   * that is not, so that no earlier result stands beside it. `onerror` gets a message, or "" to
   * clear it. `fields` gives whatever else the page posts.
   */
  constructor({ onread, onheld, onerror, fields = () => ({}) }) {
    Object.assign(this, { onread, onheld, onerror, fields });
    Object.assign(this, { root: byId("reading"), input: byId("upload") });
    this.cropper = new Cropper(this.#part("frame"), () => this.#send());
    this.input.addEventListener("change", () => this.input.files.length && this.#choose());
    this.#part("confirm").onclick = () => this.#send(true);
    this.#part("close").onclick = () => this.#close();
    this.#part("invert").onclick = () => {
      this.#ink = this.#shown.ink === "dark" ? "light" : "dark";
      this.#send();
    };
    this.#part("whole").onclick = () => {
      this.cropper.set(WHOLE);
      this.#send();
    };
  }

  async #choose() {
    const [file] = this.input.files;
    this.input.value = "";
    // If the browser cannot read it, the server may, or says why not.
    this.#image = await reduced(file).catch(() => file);
    this.#ink = "";
    this.cropper.set(WHOLE);
    this.#close();
    this.#send();
  }

  async #send(confirmed = false) {
    const turn = ++this.#turn;
    const form = new FormData();
    const fields = { ...this.fields(), ...this.cropper.box, ink: this.#ink, key: newKey() };
    for (const entry of Object.entries({ ...fields, confirmed, image: this.#image })) form.set(...entry);
    this.onerror("");
    this.#part("confirm").hidden = true;
    byId("uploading").hidden = false;
    const answer = await postJSON(this.input.dataset.url, form).catch((error) => ({ error }));
    if (turn !== this.#turn) return;
    byId("uploading").hidden = true;
    const isHeld = answer.error || answer.reading.doubt || answer.reading.refusal;
    if (isHeld) this.onheld();
    if (answer.error) return this.onerror(answer.error.message);
    this.#show(answer.reading);
    if (!isHeld) this.onread(answer);
  }

  #show(reading) {
    const { photo, figure, doubt, refusal } = (this.#shown = reading);
    if (photo) this.#part("photo").src = photo;
    showInk(this.#part("figure"), figure);
    this.#part("question").textContent = refusal || (doubt && `${doubt} Is this your drawing?`);
    this.#part("question").classList.toggle("error", Boolean(refusal));
    this.#part("confirm").hidden = !doubt;
    this.#part("whole").hidden = Boolean(photo);
    this.root.hidden = false;
    if (doubt || refusal) this.root.scrollIntoView({ block: "nearest" });
  }

  #close() {
    this.#turn++;
    this.root.hidden = byId("uploading").hidden = true;
  }

  #part(name) {
    return this.root.querySelector(`[data-${name}]`);
  }
}

/** The file, or a smaller copy of one that the server would refuse. */
async function reduced(file) {
  const image = await createImageBitmap(file);
  if (image.width * image.height <= MOST_PIXELS && file.size <= MOST_BYTES) return file;
  const scale = Math.min(1, REDUCED_SIDE / Math.max(image.width, image.height));
  const canvas = document.createElement("canvas");
  Object.assign(canvas, { width: image.width * scale, height: image.height * scale });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const type = file.type === "image/png" ? file.type : "image/jpeg";
  return new Promise((resolve) => canvas.toBlob(resolve, type));
}
