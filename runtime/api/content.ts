export type Role = "user" | "assistant";

interface Block {
  annotations?: { audience?: Role[]; priority?: number; lastModified?: string };
  _meta?: Record<string, unknown>;
}

export interface TextContent extends Block {
  type: "text";
  text: string;
}

export interface ImageContent extends Block {
  type: "image";
  /** Bytes, or base64. */
  data: string | Uint8Array;
  mimeType: string;
}

export interface AudioContent extends Block {
  type: "audio";
  /** Bytes, or base64. */
  data: string | Uint8Array;
  mimeType: string;
}

export interface EmbeddedResource extends Block {
  type: "resource";
  resource: { uri: string; mimeType?: string; _meta?: Record<string, unknown> } & (
    | { text: string }
    | { blob: string | Uint8Array }
  );
}

export interface ResourceLink extends Block {
  type: "resource_link";
  uri: string;
  name: string;
  title?: string;
  description?: string;
  mimeType?: string;
  size?: number;
}

export type ContentBlock = TextContent | ImageContent | AudioContent | EmbeddedResource | ResourceLink;

/** As a tool's return type, gives the client exactly this result. */
export interface ToolResult {
  content: ContentBlock[];
  structuredContent?: Record<string, unknown>;
  isError?: boolean;
  _meta?: Record<string, unknown>;
}

/** One message of a prompt. A string is a text block. */
export interface PromptMessage {
  role: Role;
  content: string | ContentBlock;
}
