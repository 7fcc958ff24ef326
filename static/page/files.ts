// Saving what the server answers as a file, under the name that it gives.

export async function fileFrom(response: Response): Promise<File> {
  const header = response.headers.get("content-disposition") ?? "";
  const name = header.match(/filename\*=UTF-8''(.+)/)?.[1] ?? header.match(/filename="(.+?)"/)?.[1] ?? "chalknet";
  const content = await response.blob();
  return new File([content], decodeURIComponent(name), { type: content.type });
}

export function saveFile(file: File) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
