import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { decodeEntities } from '../../workers/core/text.ts';
import { safeUrl } from '../lib/safe-url.ts';
import { SafeLink } from '../ui/safe.tsx';
import './markdown.css';

/** The lexer's time grows with the square of some inputs, so a longer text is shown as it is. */
const MAX_LENGTH = 10_000;
const MAX_DEPTH = 12;

/** A model's words. They become elements and never HTML: tags stay text, and a picture is a link that nothing loads. */
export function Markdown({ text }: { text: string }): VNode {
  const tokens = useMemo(() => tokensOf(text), [text]);
  return tokens ? <div class="markdown">{draw(tokens, 0)}</div> : <p class="said-text">{text}</p>;
}

function tokensOf(text: string): Token[] | undefined {
  try {
    return text.length > MAX_LENGTH ? undefined : Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the stack.
    return undefined;
  }
}

function draw(tokens: Token[], depth: number): ComponentChildren {
  return tokens.map((token) => (depth > MAX_DEPTH ? token.raw : drawToken(token as MarkedToken, depth + 1)));
}

function drawToken(token: MarkedToken, depth: number): ComponentChildren {
  const inner = 'tokens' in token && token.tokens && draw(token.tokens, depth);
  switch (token.type) {
    case 'space':
    case 'def':
      return null;
    case 'text':
      return inner || decodeEntities(token.text);
    case 'escape':
      return token.text;
    case 'paragraph':
      return <p>{inner}</p>;
    // A model's heading is no part of the page's outline.
    case 'heading':
      return <p class="markdown-heading">{inner}</p>;
    case 'strong':
      return <strong>{inner}</strong>;
    case 'em':
      return <em>{inner}</em>;
    case 'del':
      return <del>{inner}</del>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'blockquote':
      return <blockquote>{inner}</blockquote>;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'list': {
      const items = token.items.map((item, index) => <li key={index}>{draw(item.tokens, depth)}</li>);
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
    }
    case 'table':
      return <Table table={token} depth={depth} />;
    case 'link':
      return <Link href={token.href} label={token.text} words={inner} />;
    case 'image':
      return <Link href={token.href} label="" words={`Picture: ${token.text}`} />;
    default:
      return token.raw;
  }
}

/** A label can say anything, so the host that the link leads to is shown beside it. */
function Link({ href, label, words }: { href: string; label: string; words: ComponentChildren }): VNode {
  const url = safeUrl(href);
  const { host, username } = url ? new URL(url) : { host: '', username: '' };
  return (
    <>
      <SafeLink href={href}>{words}</SafeLink>
      {url && (label !== href || username) && <span class="muted"> ({host})</span>}
    </>
  );
}

function Table({ table, depth }: { table: Tokens.Table; depth: number }): VNode {
  const row = (cells: Tokens.TableCell[], Cell: 'th' | 'td', key?: number): VNode => (
    <tr key={key}>
      {cells.map((cell, index) => (
        <Cell key={index}>{draw(cell.tokens, depth)}</Cell>
      ))}
    </tr>
  );
  return (
    <table>
      <thead>{row(table.header, 'th')}</thead>
      <tbody>{table.rows.map((cells, index) => row(cells, 'td', index))}</tbody>
    </table>
  );
}
