/** The ChatML chat template, in Jinja. Every reply begins with `replyStart`. */
export function chatML(replyStart = ''): string {
  const start = `{% if message.role == 'assistant' %}{{ ${JSON.stringify(replyStart)} }}{% endif %}`;
  const turn = `{{ '<|im_start|>' + message.role + '\\n' }}${start}{{ message.content + '<|im_end|>\\n' }}`;
  return `{% for message in messages %}${turn}{% endfor %}`;
}
