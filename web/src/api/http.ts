import type { Failure } from "./protocol";

type Query = Record<string, string | null | undefined>;

const token = new URLSearchParams(location.search).get("token");

export class ApiError extends Error {
  readonly code: string;

  constructor(failure: Failure) {
    super(failure.message);
    this.code = failure.code;
  }
}

export const unreachable = () => new ApiError({ code: "unreachable", message: "The simulator is not answering." });

/** The address of a route. It is relative, so that the page also works under a proxy's prefix. */
export function address(route: string, query: Query = {}): string {
  const url = new URL(route, location.href);
  for (const [key, value] of Object.entries({ ...query, token })) {
    if (typeof value === "string") url.searchParams.set(key, value);
  }
  return url.href;
}

export async function request(route: string, query?: Query, body?: Blob | object): Promise<Response> {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(address(route, query), options).catch(() => Promise.reject(unreachable()));
  if (response.ok) return response;
  const told = await response.json().catch(() => null);
  throw new ApiError(told?.error ?? { code: "failed", message: `The server answered ${response.status}.` });
}

export async function requestJson<Result>(route: string, query?: Query, body?: Blob | object): Promise<Result> {
  return (await request(route, query, body)).json();
}
