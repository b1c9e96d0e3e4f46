// What the engine answered, when the site was built, for the examples and the lessons.

let replies = new Map<string, string>();

export async function loadStored(): Promise<void> {
  try {
    const response = await fetch(new URL("stored.json", import.meta.url));
    replies = new Map(Object.entries((await response.json()) as Record<string, string>));
  } catch {
    // The engine will answer instead.
  }
}

/** A request holds the whole script, so after any edit there is none. */
export const storedReply = (request: string): string | undefined => replies.get(request);
