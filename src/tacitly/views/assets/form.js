
const box = make("textarea", { rows: 6, required: "", "aria-label": "Text", placeholder: "Paste an English text of a few sentences or more." });
const token = make("input", { type: "password", "aria-label": "Token", placeholder: "Token", hidden: "" });
const send = make("button", {}, "Parse");
const news = make("span", { role: "status" });
const form = $("header").insertAdjacentElement("afterend", make("form", {}, box, send, token, news));

async function ask() {
  const headers = { "Content-Type": "application/json" };
  if (token.value) headers.Authorization = `Bearer ${token.value}`;
  const response = await fetch("view", { method: "POST", headers, body: JSON.stringify({ text: box.value }) });
  if (response.status === 401) token.hidden = false;
  const answer = await response.json();
  if (!response.ok) return answer.detail;
  for (const drawing of drawings.splice(0)) drawing.element.remove();
  draw(answer);
  applyControls();
  return "";
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  [send.disabled, news.textContent] = [true, "Parsing…"];
  news.textContent = await ask().catch(() => "The server did not answer. Check that it is running.");
  send.disabled = false;
});
