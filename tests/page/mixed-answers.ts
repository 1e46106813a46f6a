// Made-up answers of hotel guests. None is a translation of another.
import { createFile, formatCsv } from "./data.js";

export const MIXED_ANSWERS = {
  food: {
    en: [
      "The breakfast was delicious, with fresh bread and eggs.",
      "Our dinner was cold and the soup had too much salt.",
      "I wish the restaurant had more vegetarian dishes.",
      "The coffee at breakfast tasted burnt.",
      "They serve a wonderful fish with rice for dinner.",
    ],
    de: [
      "Beim Frühstück gab es frisches Obst und guten Käse.",
      "Das Fleisch im Restaurant war leider zäh und trocken.",
      "Der Kuchen zum Nachtisch hat uns sehr gut geschmeckt.",
      "Das Abendessen war lecker und die Portionen waren groß.",
      "Zum Frühstück hätte ich gern mehr Sorten Brot gehabt.",
    ],
    es: [
      "La paella del restaurante estaba muy sabrosa.",
      "En el desayuno no había zumo ni fruta fresca.",
      "La cena fue excelente, sobre todo el pescado y el vino.",
      "La comida tenía demasiado aceite y poco sabor.",
      "Los postres caseros son lo mejor de la cena.",
    ],
    ru: [
      "На завтрак были очень вкусные блины и каша.",
      "В ресторане нам подали холодный суп и сухую курицу.",
      "Ужин был отличный, особенно салаты и десерт.",
      "Еда была слишком острой для наших детей.",
      "На завтрак не хватало свежих овощей и сыра.",
    ],
  },
  sleep: {
    en: [
      "I could not sleep because of the noise at night.",
      "The bed was so soft that I slept for ten hours.",
      "Loud music kept us awake until the morning.",
      "The pillows were hard and I slept badly.",
      "It was quiet at night and we had a good sleep.",
    ],
    de: [
      "Nachts war es so laut, dass wir kaum schlafen konnten.",
      "Die Matratze war bequem und ich habe tief geschlafen.",
      "Die Nachbarn haben uns mitten in der Nacht geweckt.",
      "Das Bett hat die ganze Nacht gequietscht.",
      "Ich bin wegen des Lärms erst sehr spät eingeschlafen.",
    ],
    es: [
      "No pude dormir por el ruido de los vecinos.",
      "La cama era muy cómoda y dormimos toda la noche.",
      "Nos despertaron los gritos a las tres de la madrugada.",
      "El colchón es tan duro que no se puede dormir.",
      "Por la noche hay mucho silencio y se descansa bien.",
    ],
    ru: [
      "Ночью было шумно, и я совсем не выспался.",
      "Кровать очень удобная, мы прекрасно спали.",
      "Из-за храпа за стеной я не мог уснуть всю ночь.",
      "Подушки неудобные, и спать на них было тяжело.",
      "Ночью было тихо, и дети быстро заснули.",
    ],
  },
  price: {
    en: [
      "The price is far too high for what you get.",
      "They charged my credit card twice and gave no refund.",
      "We got a good discount, so it was very cheap.",
      "There were hidden fees on the final bill.",
      "It costs a lot of money, but it is worth the price.",
    ],
    de: [
      "Der Preis ist seit dem letzten Jahr stark gestiegen.",
      "Auf der Rechnung standen fünfzig Euro zu viel.",
      "Für eine Familie ist das einfach zu teuer.",
      "Mit dem Rabatt haben wir viel Geld gespart.",
      "Man kann nur bar und nicht mit der Karte bezahlen.",
    ],
    es: [
      "Es muy caro y no vale el dinero que pagamos.",
      "Nos cobraron un impuesto que no estaba en el precio.",
      "La tarifa es barata si se paga por adelantado.",
      "Todavía espero que me devuelvan el dinero del depósito.",
      "El precio de la factura no era el de la oferta.",
    ],
    ru: [
      "Цены здесь слишком высокие, это очень дорого.",
      "С нас взяли лишние деньги при оплате счёта.",
      "Нам дали хорошую скидку, и вышло недорого.",
      "Деньги за отмену так и не вернули на карту.",
      "За такую цену мы ожидали гораздо большего.",
    ],
  },
};

/** The file names no language, so the page must detect them. */
export function createMixedCsv() {
  const rows = Object.entries(MIXED_ANSWERS).flatMap(([subject, answersByLanguage]) =>
    Object.entries(answersByLanguage).flatMap(([language, answers]) =>
      answers.map((answer, index) => [`${subject}-${language}-${index}`, answer]),
    ),
  );
  return createFile("guests.csv", formatCsv([["id", "answer"], ...rows]));
}

/** Other languages, subjects and lengths than those of `createMixedCsv`. */
export const createOtherMixedCsv = () =>
  createFile(
    "commuters.csv",
    formatCsv([
      ["id", "answer"],
      ["1", "Le train est toujours en retard le matin."],
      ["2", "Il n'y a pas assez de places dans le train."],
      ["3", "Je vais au travail à vélo quand il ne pleut pas."],
      ["4", "Il treno è sempre pieno e non si trova un posto."],
      ["5", "Vado in bicicletta perché il treno costa troppo."],
      ["6", "Le piste per la bicicletta non sono sicure."],
    ]),
  );
