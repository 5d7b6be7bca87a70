// The words that shops put beside a price. Markup says what an amount is only by striking it, so the rest is in these.

const LETTER = 'a-zà-žа-яё';

/** Matches any of the alternatives: as a whole word in scripts that have spaces, and anywhere in the others. */
function anyOf(spaced: string, unspaced = '(?!)'): RegExp {
  return new RegExp(`(?<![${LETTER}])(?:${spaced.replaceAll('…', `[${LETTER}]*`)})(?![${LETTER}])|${unspaced}`, 'i');
}

const PRICE_NOUNS = 'prices?|…preis|prix|tarif|precio|prezzo|preço|prijs|pris|cena|hinta|fiyat|цена';
export const PRICE_NOUN: RegExp = anyOf(PRICE_NOUNS, '价|價|価格|가격|판매가');
export const PRICE_LABEL: RegExp = anyOf(
  `${PRICE_NOUNS}|priced|costs?|now|only|sale|kostet|jetzt|nur|coûte|cuesta|ahora|ora|por|nu`,
  '价格?|價格?|価格|税込|가격|판매가',
);

/** What the thing used to cost, or costs elsewhere. */
export const FORMER: RegExp = anyOf(
  'was|were|previous…|originally|original price|old price|list( price)?|rrp|msrp|srp|compare at|retail price|instead of|lowest|used|refurbished|uvp|statt|vorher|bisher|ehemal…|ursprünglich…|alter preis|niedrigste…|avant|au lieu de|ancien prix|prix (conseillé|barré|initial)|antes|anterior|pvpr?|prima|anziché|listino|adviesprijs|tidigare|før|najniższa|было|старая',
  '原价|原價|市场价|划线价|吊牌价|定価|参考価格|希望小売|정가',
);

/** Either word names the former price only where another price stands beside it. */
export const USUAL: RegExp = anyOf('regular…|reg|normal…|regulärer?|habituel|habitual|ord…', '通常');

export const DELIVERY: RegExp = anyOf(
  'shipping|ships?|delivery|postage|p&p|freight|…versand…|liefer…|porto|livraison|port|expédition|env[ií]os?|entrega|frete|portes|spedizion.|consegna|verzend…|bezorg…|fra[kg]t…|leverans|dostaw.|wysyłk.|doprava|kargo|доставк.',
  '运费|運費|邮费|快递|包邮|配送|送料|배송',
);

/** Any other sum that is not what the thing costs. */
export const OTHER_SUM: RegExp = anyOf(
  'save|saving.?|off|discount|coupon|voucher|rebate|cashback|credit|fees?|deposit|surcharge|value|worth|warranty|protection|gift wrap…|orders?(?! now)|spend|total|subtotal|salary|payments?|instal…ments?|spar(e|en|st)|ersparnis|rabatt|gutschein|pfand|gehalt|raten|économ…|remise|réduction|salaire|ahorr…|descuento|salario|cuotas|risparmi.?|sconto|desconto|economize|korting|bespaar|rabat|скидка',
  '节省|立省|立减|优惠券|定金|月薪|年薪|割引|ポイント|年収|月給|할인액',
);

/** The amount is a limit, as in "free delivery over $50". */
export const THRESHOLD: RegExp = anyOf(
  'over|above|under|below|up to|than|über|unter|bis( zu)?|dès|plus de|moins de|más de|superiores a|oltre|sopra|acima de|boven|över|powyżej|свыше',
  '满|滿|以上|以下',
);
export const FROM: RegExp = anyOf('from|on|for|with|ab|partir|desde|da|vanaf|från|fra|od|от');
export const FREE: RegExp = anyOf(
  'free|incl…|inkl|kostenlos…|…frei|gr[aá]tis|gratuit…|offerte|fri|darmowa|бесплатная',
  '免|包邮|無料|무료',
);

/** The heading above other products. */
export const RELATED: RegExp = anyOf(
  'related|similar|also|recommend…|you (may|might)|bought together|recently viewed|accessories|more from|goes well|ähnliche…|auch|zubehör|passend…|aussi|similaires|associés|también|relacionados|anche|correlati|também|gerelateerde|podobne|похожие',
  '相关|推荐|喜欢|関連|おすすめ|추천',
);

export const OUT_OF_STOCK: RegExp = anyOf(
  "out.of.stock|sold.out|no(t| longer)( currently| yet)? (in stock|available)|(currently|temporarily) unavailable|no stock|0 (in stock|left|available)|discontinued|back.?order(ed)?|(when|once|if) [a-z'’ ]{0,20}(in stock|available)|in stock soon|ausverkauft|vergriffen|nicht( mehr)? (auf lager|vorrätig|lieferbar|verfügbar)|épuisée?s?|rupture|hors stock|(plus|pas) en stock|indisponible|(non|no|plus|pas) disponib…|agotad[oa]s?|sin (stock|existencias)|fuera de stock|esaurit[oa]|esgotad[oa]|indisponível|(sem|fora de) estoque|uitverkocht|niet (op voorraad|leverbaar)|slutsåld|slut i lager|(ej|inte) i lager|udsolgt|utsolgt|ikke på lager|niedostępn.|wyprzedan.|brak w magazynie|vyprodáno|není skladem|tükendi|stokta yok|нет в наличии",
  '[无缺無没][货貨]|售罄|售完|在庫(切れ|なし)|売り?切れ?|品切れ|完売|품절',
);

export const IN_STOCK: RegExp = anyOf(
  'in.stock|low stock|(almost|nearly) sold out|only \\d+ left|\\d+ (left|available)|ready to ship|auf lager|vorrätig|lieferbar|sofort verfügbar|en stock|en existencia|em estoque|em stock|in magazzino|disponibilità immediata|op voorraad|i lager|på lager|w magazynie|skladem|stokta|в наличии',
  '[有现現][货貨]|库存充足|在庫あり|재고 ?있음',
);

/** These say as much only as a whole label. */
export const AVAILABLE: RegExp =
  /^(available( now)?|verfügbar|disponib(le|ile)|disponível|dostępn.|yes|ja|oui|s[ií]|✓)[.!]?$/i;
export const UNAVAILABLE: RegExp = /^(unavailable|no|nein|non|✗|0)[.!]?$/i;
export const STOCK_LABEL: RegExp = anyOf('stock|availab…|…bestand|lager|verfügbar…|disponib…|voorraad', '库存|在庫');

/** A property that a shop states of a product. Its value, such as "Red", may read like a name and is none. */
export const ATTRIBUTE: RegExp = anyOf(
  'weight|size|dimensions?|length|width|height|depth|volume|capacity|colou?r|materials?|brand|manufacturer|condition|sku|ean|upc|isbn|gewicht|größe|maße|länge|breite|höhe|farbe|marke|hersteller|zustand|artikelnummer|poids|taille|longueur|couleur|matière|marque|peso|talla|tamaño|dimension(es|i)|marca|taglia|colore|materiale|tamanho|cor|maat|afmetingen|kleur|materiaal|merk',
  '^(?:重量|重さ|尺寸|尺码|サイズ|颜色|顏色|カラー|材质|素材|品牌|ブランド)$',
);

/** The header of a column that names each row's thing, wherever that column stands. */
export const NAME_LABEL: RegExp =
  /^((product|item) )?(name|title|description)$|^(product|item|article|plan|service|artikel|produkt|bezeichnung|nom|produit|nombre|producto|nome|prodotto|produto|naam|名称|商品名?|品名)$/i;

/** A unit of measurement as a whole word, or the "x" between two. */
export const UNIT: RegExp =
  /^(x|[mkµc]?[glm]|[km]?(w|wh|v|ah)|[kmgt]i?b|[kmg]?hz|t|oz|fl|lbs?|in|ft|yd|mi|mph|gal|qt|sq|[cf]|h|hrs?|min|s|pcs|(kilo|milli|centi)?(gram|met(er|re)|lit(er|re))s?|(pound|ounce|mile|watt|hour|minute|day|week|month|year)s?|inch(es)?|feet|[千公毫厘]?[克斤米升])$/i;

export const BUY: RegExp = anyOf(
  'add to (cart|basket|bag|trolley)|buy( it)? now|in den (warenkorb|einkaufswagen)|jetzt kaufen|ajouter au panier|(añadir|agregar) al? (carrito|la cesta)|aggiungi al carrello|adicionar ao carrinho|in winkel…|lägg i varukorg…|do koszyka|do košíku|sepete ekle|в корзину',
  '加入购物车|加入購物車|立即购买|カートに(入れる|追加)|장바구니',
);

/** What a shop or a job board pins on a card. */
export const BADGE: RegExp =
  /^(new|neu|nouveau|nuevo|novità|nieuw|新品|featured|hot|urgent|on sale|best ?seller|angebot|promo|oferta|(up to |save )?-?\d+ ?%( off| rabatt)?)!?$/i;
